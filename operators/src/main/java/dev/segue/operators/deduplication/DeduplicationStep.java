package dev.segue.operators.deduplication;

import dev.segue.operators.ordering.FinalRows;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Property;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.EventTimeFilter;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Values;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code dropDuplicates} and {@code dropDuplicatesWithinWatermark}. */
public abstract class DeduplicationStep extends StepDefinition<DeduplicationStep.Properties> {
  /** {@code dropDuplicates}. */
  public static final class ForEver extends DeduplicationStep {
    public ForEver() {
      super(
          "dropDuplicates",
          "Keeps the first row for each key. A key is forgotten only if it includes the event time.");
    }
  }

  /** {@code dropDuplicatesWithinWatermark}. */
  public static final class WithinWatermark extends DeduplicationStep {
    public WithinWatermark() {
      super(
          "dropDuplicatesWithinWatermark",
          "Keeps the first row for each key, and forgets the key once the watermark passes its time plus the delay.");
    }
  }

  public record Properties(
      @Property(
              value = "The columns that identify a row; all of them if none is given.",
              orElse = "[]",
              shape = Property.Shape.SHORTHAND)
          List<ColumnName> keys,
      @Property(value = StatePlan.NAME_MEANING, fixed = true) @Nullable String name) {}

  private DeduplicationStep(String name, String meaning) {
    super(name, Properties.class, meaning);
  }

  @Override
  public boolean keepsState() {
    return true;
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StreamType input = context.input();
    StructType schema = input.schema();
    FinalRows.require(input, context);
    // In order of name, so that the state does not depend on the order of the keys or the columns.
    List<String> written =
        properties.keys().isEmpty()
            ? schema.names()
            : properties.keys().stream().map(ColumnName::name).toList();
    List<Integer> keys =
        written.stream()
            .map(schema::indexOf)
            .distinct()
            .sorted(Comparator.comparing(schema::name, String.CASE_INSENSITIVE_ORDER))
            .toList();
    int time =
        keys.stream()
            .filter(input.eventTimes()::contains)
            .findFirst()
            .orElse(input.eventTimes().stream().min(Comparator.naturalOrder()).orElse(-1));
    boolean within = this instanceof WithinWatermark;
    if (within && time < 0) {
      throw new SegueException(
          "it needs a `watermark` before it, on a column that is still there. Add one, or use `dropDuplicates`, which never forgets a key.");
    }
    boolean evicts = within || keys.contains(time);
    List<Expression> reads =
        Stream.concat(keys.stream(), Stream.of(time))
            .filter(column -> column >= 0)
            .<Expression>map(column -> new Expression.ColumnReference(schema.name(column)))
            .toList();
    String layout =
        keys.stream()
            .map(key -> schema.name(key).toLowerCase(Locale.ROOT) + " " + widest(schema.type(key)))
            .collect(Collectors.joining(", ", "keys (", ")"));
    OptionalLong lifetime =
        evicts ? OptionalLong.of(within ? Values.micros(input.delay()) : 0) : OptionalLong.empty();
    StateTable table =
        new StateTable(Deduplication.TABLE, schema.select(keys), StructType.EMPTY)
            .shownAs(
                TableView.of(
                    TableView.Form.KEYS,
                    "key is remembered",
                    "keys are remembered",
                    "is forgotten"));
    StatePlan state = StatePlan.of(properties.name(), new StateLayout(layout), table);
    EventTimeFilter filter =
        time < 0
            ? null
            : new EventTimeFilter(
                schema,
                time,
                within ? EventTimeFilter.MissingTime.REJECTED : EventTimeFilter.MissingTime.PASSES);
    Deduplication deduplication = new Deduplication(keys, time, filter, lifetime);
    return StepPlan.of(Lineage.unchanged(schema, reads), deduplication::newOperator)
        .distributed(new Distribution.KeysOnly(deduplication::newCombiner))
        .keeping(
            evicts
                ? state
                : state.growing("use `dropDuplicatesWithinWatermark` after a `watermark`"));
  }

  private static DataType widest(DataType type) {
    return type.isNumeric() ? StateTable.storedType(type) : type;
  }
}
