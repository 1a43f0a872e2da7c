package dev.segue.operators.user;

import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import java.util.Optional;

/** The {@code operator} step, which runs a user's subclass of {@link dev.segue.api.Operator}. */
public final class OperatorStep extends StepDefinition<OperatorStep.Properties> {
  /** Its properties. */
  public record Properties(
      @Property(
              value = "The Java class, which extends `dev.segue.api.Operator`.",
              key = "class",
              fixed = true)
          String className,
      @Property(
              value = "The components of the operator's properties record.",
              shape = Property.Shape.REST)
          Node.Entries own) {}

  public OperatorStep() {
    super("operator", Properties.class, "Runs a user's Java operator.");
  }

  @Override
  public Optional<Class<?>> restType(Node properties, ClassLoader loader) {
    Node name = properties instanceof Node.Entries entries ? entries.get("class") : null;
    return name != null && NodeWriter.toPlain(name) instanceof String text && !text.startsWith("$")
        ? Optional.of(OperatorClass.load(text, loader).propertiesType())
        : Optional.empty();
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    OperatorClass type = OperatorClass.load(properties.className(), context.classLoader());
    Record own = NodeReader.read(properties.own(), type.propertiesType());
    StreamType input = context.input();
    StructType output = type.outputOf(own, input.schema());
    return StepPlan.of(
        Lineage.opaque(output),
        () -> new UserOperator(type.name(), type.create(own), input, output));
  }
}
