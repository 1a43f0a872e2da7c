package dev.segue.operators.user;

import static java.util.Objects.requireNonNull;

import dev.segue.api.KeyedOperator;
import dev.segue.operators.keyed.KeyedPlanner;
import dev.segue.operators.keyed.Keying;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.option.Property;
import dev.segue.spi.option.Slot;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import java.util.Optional;
import java.util.function.Supplier;

/** The {@code operator} step, which runs a user's subclass of {@link dev.segue.api.Operator}. */
public final class OperatorStep extends StepDefinition<OperatorStep.Properties> {
  /** Its properties. */
  public record Properties(
      @Property(
              value = "The Java class, which extends `dev.segue.api.Operator` or `KeyedOperator`.",
              key = "class",
              fixed = true)
          String className,
      @Property(
              value = "The components of the operator's properties record. " + Keying.MEANING,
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
    if (type.isKeyed()) {
      return planKeyed(type, properties.own(), context);
    }
    Record own = NodeReader.read(properties.own(), type.propertiesType());
    StreamType input = context.input();
    StructType output = type.outputOf(own, input.schema());
    return StepPlan.of(
        Lineage.opaque(output),
        () -> new UserOperator(type.name(), type.create(own), input, output));
  }

  private static StepPlan planKeyed(
      OperatorClass type, Node.Entries properties, StepContext context) {
    Keying keying = Keying.read(properties);
    KeyedPlanner planner = new KeyedPlanner(keying, context);
    Node name = properties.get("name");
    boolean takesName =
        name != null
            && Slot.flattened(type.propertiesType()).stream()
                .anyMatch(slot -> slot.key().equals("name"));
    Record own =
        NodeReader.read(
            takesName ? keying.own().with("name", requireNonNull(name)) : keying.own(),
            type.propertiesType());
    StructType input = context.input().schema();
    StructType output = type.outputOf(own, input);
    Supplier<UserKeyedHandler> handlers =
        () ->
            new UserKeyedHandler(
                type.name(), (KeyedOperator<?>) type.create(own), input, planner.keys(), output);
    try (UserKeyedHandler probe = handlers.get()) {
      return planner.plan(
          output,
          probe.state().tables(),
          probe.state().partsAfter(context.storedLayout()),
          handlers::get);
    }
  }
}
