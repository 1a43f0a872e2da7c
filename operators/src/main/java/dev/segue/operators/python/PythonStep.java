package dev.segue.operators.python;

import static java.util.Objects.requireNonNullElse;

import dev.segue.operators.keyed.KeyedPlanner;
import dev.segue.operators.keyed.Keying;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code python} step. */
public final class PythonStep extends StepDefinition<PythonStep.Properties> {
  /** Its properties. */
  public record Properties(
      @Property(value = "The Python file.", fixed = true) String file,
      @Property(
              value = "The class in it, which extends `segue.Operator` or `segue.KeyedOperator`.",
              key = "class",
              fixed = true)
          String className,
      @Property(value = "The output's columns, where they differ from the input's.", fixed = true)
          @Nullable StructType schema,
      @Property(
              value = "The operator's own properties. " + Keying.MEANING,
              shape = Property.Shape.REST)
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
    boolean isKeyed = pool.isKeyed();
    StructType output = requireNonNullElse(properties.schema(), context.input().schema());
    if (isKeyed) {
      return planKeyed(pool, properties.own(), output, context);
    }
    return StepPlan.of(
        Lineage.opaque(output),
        () -> new PythonOperator(pool, properties.own(), context.input(), output));
  }

  private static StepPlan planKeyed(
      WorkerPool pool, Node.Entries properties, StructType output, StepContext context) {
    Keying keying = Keying.read(properties);
    KeyedPlanner planner = new KeyedPlanner(keying, context);
    Node name = properties.get("name");
    Node.Entries own = name == null ? keying.own() : keying.own().with("name", name);
    PythonKeyedHandler.Columns columns =
        new PythonKeyedHandler.Columns(
            context.input().schema(),
            planner.keys(),
            output,
            planner.hasLocalTime() ? Primitive.TIMESTAMP_NTZ : Primitive.TIMESTAMP);
    return planner.plan(
        output,
        List.of(PythonKeyedHandler.table(planner.keys())),
        List.of(),
        () -> new PythonKeyedHandler(pool, own, columns));
  }
}
