package dev.segue.operators.asof;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.operators.join.PairColumns;
import dev.segue.operators.join.Side;
import dev.segue.operators.ordering.ColumnSubset;
import dev.segue.operators.ordering.FinalRows;
import dev.segue.operators.ordering.PartitionKeys;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Property;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.step.ChangePlan;
import dev.segue.spi.step.Changes;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.OtherInput;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code asOfJoin}. As in a join, the keys come first, then the stream's other columns, then the
 * other side's.
 */
public final class AsOfJoinStep extends StepDefinition<AsOfJoinStep.Properties> {
  public record Properties(
      @Property(
              value =
                  "The stream of versions: `{stream: NAME}`, or one written in place. It may be a change stream.",
              fixed = true)
          OtherInput with,
      @Property(
              value = "The columns that must be equal on both sides. A null matches nothing.",
              orElse = "[]")
          List<ColumnName> keys,
      @Property(value = "Whether a row with no version is kept.", orElse = "inner", fixed = true)
          How how,
      @Property("The row's event time, if it has several.") @Nullable ColumnName at,
      @Property("The version's event time, if it has several.") @Nullable ColumnName since,
      @Property(value = StatePlan.NAME_MEANING, fixed = true) @Nullable String name) {}

  public enum How {
    INNER,
    LEFT
  }

  public AsOfJoinStep() {
    super(
        "asOfJoin",
        Properties.class,
        "Gives each row the other stream's latest row with its keys, at or before its own time.");
  }

  @Override
  public boolean keepsState() {
    return true;
  }

  @Override
  public boolean takesEveryVersion() {
    return true;
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StreamType other = context.inputs().get(1);
    requireStream(other);
    FinalRows.require(context.input(), context);
    StructType left = context.input().schema();
    StructType right = other.schema();
    PairColumns pair = new PairColumns(context.inputs(), properties.keys());
    StructType keys =
        new StructType(
            pair.keys().stream().map(key -> new Field(left.name(key.left()), key.type())).toList());
    int leftTime = timeOf(context.input(), properties.at(), "at", "this stream");
    requireEveryVersion(other, keys.names(), context.outputMode());
    int rightTime = timeOf(other, properties.since(), "since", "the stream in `with`");

    List<Integer> leftColumns =
        IntStream.concat(
                pair.keys().stream().mapToInt(PairColumns.SharedKey::left),
                IntStream.range(0, left.size()))
            .distinct()
            .boxed()
            .toList();
    List<Integer> rightColumns =
        IntStream.range(0, right.size())
            .filter(column -> !pair.isKey(Side.RIGHT, column))
            .boxed()
            .toList();
    List<Expression> leftReads = List.of(new Expression.ColumnReference(left.name(leftTime)));
    List<Expression> rightReads = List.of(new Expression.ColumnReference(right.name(rightTime)));
    List<Expression> keyValues = valuesOf(keys);
    PartitionKeys.typeOf(keyValues, ExpressionCompiler.over(context));

    Lineage.Builder lineage =
        Lineage.builder()
            .reads(0, keyValues)
            .reads(1, keyValues)
            .reads(0, leftReads)
            .reads(1, rightReads);
    // A row waits for one of its times, and a version may be of any age. So only that one stays an
    // event time.
    for (int column : leftColumns) {
      lineage.delayed(
          pair.outputName(Side.LEFT, column), 0, context.input(), column, column == leftTime);
    }
    rightColumns.forEach(
        column -> lineage.delayed(pair.outputName(Side.RIGHT, column), 1, other, column, false));

    AsOfInput rows =
        new AsOfInput(
            "rows",
            left,
            ColumnSubset.of(left, column -> context.isUsed(leftColumns.indexOf(column)), leftReads)
                .storedIn("rows", context.storedLayout()),
            leftTime,
            leftColumns);
    IntPredicate isUsed =
        column ->
            rightColumns.contains(column)
                && context.isUsed(leftColumns.size() + rightColumns.indexOf(column));
    AsOfInput versions =
        new AsOfInput(
            "versions",
            right,
            ColumnSubset.of(right, isUsed, rightReads).storedIn("versions", context.storedLayout()),
            rightTime,
            rightColumns);
    lineage.reads(0, rows.stored().surplus()).reads(1, versions.stored().surplus());
    AsOfJoin join = new AsOfJoin(rows, versions, keys, properties.how() == How.LEFT);
    StepPlan plan =
        StepPlan.of(lineage.build(), () -> new AsOfOperator(join))
            .distributed(
                new Distribution.ByKey(keyValues, join::newRowFilter),
                new Distribution.ByKey(keyValues, join::newVersionFilter))
            .keeping(join.state(properties.name()));
    return other.changes() == null ? plan : plan.takingChanges(1, ChangePlan.Form.UPSERTS);
  }

  /** Each key in the type that both sides share. */
  private static List<Expression> valuesOf(StructType keys) {
    return keys.fields().stream()
        .<Expression>map(
            key ->
                new Expression.Cast(new Expression.ColumnReference(key.name()), key.type(), false))
        .toList();
  }

  private static void requireStream(StreamType other) {
    if (other.bounded()) {
      throw new SegueException(
              "`with` must be a stream, such as {stream: NAME}, but is a static table, which has no time.")
          .withNote("Read it as a stream with a `watermark`, or use `join` with a `condition`.");
    }
  }

  /**
   * Changes must have all of a key's versions. Their key must be the join's, since a delete may
   * have nothing else.
   */
  private static void requireEveryVersion(StreamType other, List<String> keys, OutputMode mode) {
    Changes changes = other.changes();
    if (changes == null && other.aggregated() && mode != OutputMode.APPEND) {
      throw new SegueException(
              "the `aggregate` in `with` gives only each group's last version of a batch, so rows would miss the earlier ones.")
          .withNote(
              "Use `outputMode: update`, and keep the columns of `groupBy` as they are up to the join.");
    }
    if (changes == null) {
      return;
    }
    if (changes.isCompact()) {
      throw new SegueException(
              "the changes in `with` have only each key's last version of a batch, so rows would miss the earlier ones.")
          .withNote(
              "If an `if` or a `loop` follows its `top` or `aggregate`, move that before the step, or after the join.");
    }
    if (!Set.copyOf(changes.key())
        .equals(keys.stream().map(other.schema()::find).collect(Collectors.toSet()))) {
      throw new SegueException(
              "`keys` must be the key of the change stream in `with`, which is "
                  + changes.key().stream().map(other.schema()::name).toList()
                  + ".")
          .withNote("To join by other columns, make plain rows of it with `changelog`.");
    }
  }

  private static int timeOf(
      StreamType side, @Nullable ColumnName chosen, String property, String description) {
    List<String> times = side.eventTimes().stream().sorted().map(side.schema()::name).toList();
    if (times.isEmpty()) {
      throw new SegueException(
              "it could never emit a row: a row leaves when the watermarks of both sides reach its time, and "
                  + description
                  + " has no event time with a `watermark`.")
          .withNote("Add a `watermark` step to it, and keep that column.");
    }
    int column = side.schema().indexOf(chosen == null ? times.get(0) : chosen.name());
    if (chosen == null ? times.size() > 1 : !side.eventTimes().contains(column)) {
      throw new SegueException(
          "`"
              + property
              + "` must name an event time of "
              + description
              + ": "
              + String.join(" or ", times));
    }
    return column;
  }
}
