package dev.segue.operators.python;

import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.type.StructType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code python} step. */
public final class PythonStep extends StepDefinition<PythonStep.Properties> {
  /** Its properties. */
  public record Properties(
      @Property(value = "The Python file.", fixed = true) String file,
      @Property(
              value = "The class in it, which extends `segue.Operator`.",
              key = "class",
              fixed = true)
          String className,
      @Property(value = "The output's columns, where they differ from the input's.", fixed = true)
          @Nullable StructType schema,
      @Property(value = "The operator's own properties.", shape = Property.Shape.REST)
          Node.Entries own) {}

  public PythonStep() {
    super("python", Properties.class, "Runs a user's Python operator.");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    String path = context.resolve(properties.file());
    WorkerPool pool =
        context
            .resources()
            .shared(
                List.of(path, properties.className()),
                WorkerPool.class,
                () -> new WorkerPool(Script.read(path, properties.className(), context)));
    pool.check();
    StructType output = requireNonNullElse(properties.schema(), context.input().schema());
    return StepPlan.of(
        Lineage.opaque(output),
        () -> new PythonOperator(pool, properties.own(), context.input(), output));
  }
}
