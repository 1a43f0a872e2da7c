package dev.segue.operators.rank;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.operators.ordering.ColumnSubset;
import dev.segue.operators.ordering.PartitionKeys;
import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.step.ChangePlan;
import dev.segue.spi.step.Changes;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plans a {@code top} with {@code per}. */
final class GroupTopPlanner {
  private static final String ROWS = "rows";
  private static final String POSITION = "position";

  private final TopStep.Properties properties;
  private final StepContext context;
  private final StreamType input;
  private final StructType schema;
  private final List<Expression> per;
  private final List<Integer> keys;

  /** Whether each batch brings all the rows anew. */
  private final boolean takesWholeTable;

  private final int closingColumn;

  /** Whether it gives each row that becomes its group's first, and not only a batch's last such. */
  private final boolean givesEveryVersion;

  GroupTopPlanner(TopStep.Properties properties, List<Expression> per, StepContext context) {
    this.properties = properties;
    this.context = context;
    this.per = per;
    input = context.input();
    schema = input.schema();
    keys = per.stream().map(this::columnOf).distinct().toList();
    takesWholeTable =
        input.bounded()
            || (input.aggregated()
                && input.changes() == null
                && context.outputMode() == OutputMode.COMPLETE);
    closingColumn =
        takesWholeTable
            ? GroupTop.NONE
            : keys.stream().filter(input.eventTimes()::contains).findFirst().orElse(GroupTop.NONE);
    givesEveryVersion = context.needsEveryVersion();
  }

  StepPlan plan() {
    if (givesEveryVersion) {
      requireVersions();
    }
    ExpressionCompiler compiler = new ExpressionCompiler(schema, context.environment());
    StructType keyType = PartitionKeys.typeOf(per, compiler);
    SortOrder order = new SortOrder(properties.orderBy(), compiler);
    boolean givesChanges = !takesWholeTable && closingColumn == GroupTop.NONE;
    List<Field> ranks = rankColumns(givesChanges);
    Changes changes = takesWholeTable ? null : input.changes();

    Lineage.Builder lineage = Lineage.builder().reads(0, per).reads(0, properties.orderBy());
    // A row may leave long after its time, so only the time that closes its group stays an event
    // time. A version leaves in the batch that brings it.
    IntStream.range(0, schema.size())
        .forEach(
            column ->
                lineage.delayed(
                    schema.name(column),
                    0,
                    input,
                    column,
                    givesEveryVersion || column == closingColumn));
    lineage.generated(ranks).reads(0, changes == null ? List.of() : changes.keyIn(schema));

    ColumnSubset stored =
        ColumnSubset.of(schema, context::isUsed, per).storedIn(ROWS, context.storedLayout());
    lineage.reads(0, stored.surplus());
    GroupTop top =
        new GroupTop(
            new Limit(properties.n(), properties.ties()),
            schema,
            keys,
            closingColumn,
            stored,
            ranks.size());
    if (takesWholeTable) {
      return StepPlan.of(lineage.build(), () -> new TableTop(top, order))
          .distributed(new Distribution.Single(() -> new Preselection(top, order, false)));
    }
    boolean needsAllRows = changes != null || givesEveryVersion;
    StatePlan state =
        StatePlan.of(
            stateName(),
            layout(order, stored, changes),
            changes == null ? RowsTop.tables(top, keyType) : ChangesTop.tables(top, keyType));
    StepPlan plan =
        StepPlan.of(lineage.build(), operatorOf(top, order, changes))
            .distributed(
                new Distribution.ByKey(per, () -> new Preselection(top, order, needsAllRows)))
            .takingChanges(0, ChangePlan.Form.RETRACTIONS);
    return givesChanges
        ? plan.keeping(state.growing("put a window that a `watermark` closes in `per`"))
            .givingChanges(changesOf(ranks))
        : plan.keeping(state);
  }

  /** A row that takes a place after it came has no time from which it holds there. */
  private void requireVersions() {
    if (!keepsOneRow()) {
      throw new SegueException(
              "the `top` in `with` keeps several rows for each key. A row that moves to another rank keeps its old time, so matches would depend on the batches.")
          .withNote(
              "Use `n: 1` without `ties`, or join the rows themselves: the join picks each key's latest. For the row before that, add a column with `lag`.");
    }
    if (input.changes() != null) {
      throw new SegueException(
              "the `top` in `with` ranks a change stream. When the first row is taken back, the next returns with its old time, so matches would depend on the batches.")
          .withNote("Rank plain rows, or use `latest` in place of the `top`.");
    }
  }

  private Supplier<Operator> operatorOf(GroupTop top, SortOrder order, @Nullable Changes changes) {
    if (changes != null) {
      return () -> new ChangesTop(top, order, changes.key());
    }
    return givesEveryVersion ? () -> new VersionsTop(top, order) : () -> new RowsTop(top, order);
  }

  /** The same step may also run for readers that do not need every version. */
  private @Nullable String stateName() {
    String name = properties.name();
    return name != null && givesEveryVersion ? name + ", versions" : name;
  }

  private boolean keepsOneRow() {
    return properties.n() == 1 && !properties.ties();
  }

  private int columnOf(Expression key) {
    if (key instanceof Expression.ColumnReference column) {
      return schema.indexOf(column.name());
    }
    throw new SegueException(
        "`per` takes columns, but has `"
            + ExpressionPrinter.print(key)
            + "`. Give that a column with `withColumn` first.");
  }

  /** The rank; and in a change stream with ties, a position too, since a rank is then no key. */
  private List<Field> rankColumns(boolean givesChanges) {
    List<Field> columns = new ArrayList<>();
    ColumnName rank = properties.rank();
    if (rank != null || givesChanges) {
      columns.add(new Field(rank == null ? "rank" : rank.name(), Primitive.INT));
      if (schema.find(columns.get(0).name()) >= 0) {
        throw new SegueException(
            "there is a column `"
                + columns.get(0).name()
                + "` already. Name the rank's column otherwise, as in `rank: place`.");
      }
    }
    if (givesChanges && properties.ties()) {
      columns.add(new Field(columns.get(0).name() + "_" + POSITION, Primitive.INT));
    }
    return columns;
  }

  private Changes changesOf(List<Field> ranks) {
    int place = schema.size() + ranks.size() - 1;
    if (keepsOneRow()) {
      return new Changes(
          keys,
          Set.of(),
          Set.of(place),
          givesEveryVersion ? Changes.Producer.KEYS : Changes.Producer.ONCE);
    }
    List<Integer> key = new ArrayList<>(keys);
    key.add(place);
    return new Changes(key, Set.of(), Changes.Producer.ONCE);
  }

  private StateLayout layout(SortOrder order, ColumnSubset stored, @Nullable Changes changes) {
    return new StateLayout(
        "the first "
            + properties.n()
            + (properties.ties() ? " with ties" : "")
            + " per "
            + spell(per)
            + (closingColumn == GroupTop.NONE ? "" : " closed by the watermark,")
            + " by "
            + order.layout()
            + (changes == null ? " of rows" : " of changes to " + spell(changes.keyIn(schema))),
        stored.parts(ROWS));
  }

  private static String spell(List<Expression> values) {
    return values.stream().map(StateLayout::spell).collect(Collectors.joining(", ", "[", "]"));
  }
}
