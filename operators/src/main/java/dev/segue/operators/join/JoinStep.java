package dev.segue.operators.join;

import dev.segue.expressions.cast.Coercion;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.OtherInput;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code join}. As in Spark, the keys come first, then the stream's other columns, then the
 * table's.
 */
public final class JoinStep extends StepDefinition<JoinStep.Properties> {
  public record Properties(
      @Property(
              value =
                  "The static table: `{table: NAME}`, or a source of files. It may have `steps`.",
              fixed = true)
          OtherInput with,
      @Property("The columns that must be equal on both sides. A null matches nothing.")
          List<ColumnName> keys,
      @Property(value = "Which rows are kept.", orElse = "inner", fixed = true) How how,
      @Property("The table is read at each start, and again when it is this old.")
          @Nullable Duration refreshEvery) {
    public Properties {
      if (keys.isEmpty()) {
        throw new SegueException("`keys` needs at least one column");
      }
    }
  }

  public enum How {
    INNER,
    LEFT,
    SEMI,
    ANTI
  }

  public JoinStep() {
    super("join", Properties.class, "Matches each row with the rows of a static table.");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StreamType table = context.inputs().get(1);
    StructType stream = context.input().schema();
    List<JoinTable.Key> keys =
        properties.keys().stream()
            .map(key -> keyOf(key.name(), stream, table.schema()))
            .distinct()
            .toList();
    List<Integer> streamColumns =
        IntStream.concat(
                keys.stream().mapToInt(JoinTable.Key::inStream), IntStream.range(0, stream.size()))
            .distinct()
            .boxed()
            .toList();
    boolean adds = properties.how() == How.INNER || properties.how() == How.LEFT;
    List<Integer> tableColumns =
        IntStream.range(0, table.schema().size())
            .filter(column -> adds && keys.stream().noneMatch(key -> key.inTable() == column))
            .boxed()
            .toList();
    Lineage.Builder columns =
        Lineage.builder()
            .reads(
                0,
                keys.stream()
                    .<Expression>map(
                        key -> new Expression.ColumnReference(stream.name(key.inStream())))
                    .toList());
    streamColumns.forEach(
        column -> columns.add(stream.fields().get(column), new Lineage.Copy(0, column)));
    for (int column : tableColumns) {
      if (stream.find(table.schema().name(column)) >= 0) {
        throw new SegueException(
            "both sides have a column `"
                + table.schema().name(column)
                + "`. Rename or drop one of them, or add it to `keys`.");
      }
      columns.add(table.schema().fields().get(column), new Lineage.Copy(1, column));
    }
    Function<List<Batch>, JoinTable> index =
        rows -> new JoinTable(table.schema(), rows, keys, tableColumns);
    return StepPlan.of(
            columns.build(),
            () -> new Lookup(properties.how(), context.input(), streamColumns, index))
        .distributed(
            new Distribution.Anywhere(), new Distribution.Broadcast(properties.refreshEvery()));
  }

  private static JoinTable.Key keyOf(String name, StructType stream, StructType table) {
    int inStream = stream.indexOf(name);
    if (table.find(name) < 0) {
      throw Names.unknown("column", name, table.names()).within("with");
    }
    DataType left = stream.type(inStream);
    DataType right = table.type(table.find(name));
    DataType common =
        Coercion.common(left, right)
            .orElseThrow(
                () ->
                    new SegueException(
                        "the key `"
                            + name
                            + "` is "
                            + left
                            + " in the stream, but "
                            + right
                            + " in the table. Cast one of them."));
    return new JoinTable.Key(inStream, table.find(name), common);
  }

  private static final class Lookup extends Operator {
    private final How how;
    private final StreamType stream;
    private final List<Integer> streamColumns;
    private final Function<List<Batch>, JoinTable> index;

    Lookup(
        How how,
        StreamType stream,
        List<Integer> streamColumns,
        Function<List<Batch>, JoinTable> index) {
      this.how = how;
      this.stream = stream;
      this.streamColumns = streamColumns;
      this.index = index;
    }

    @Override
    public void process(int input, Batch rows, OperatorContext context) throws IOException {
      JoinTable table = context.table(1, JoinTable.class, index);
      int[] firstMatches = table.firstMatches(rows);
      int[] sources = new int[Batch.ROWS];
      int[] matches = new int[Batch.ROWS];
      int count = 0;
      for (int row = 0; row < rows.size(); row++) {
        int match = firstMatches[row];
        boolean more =
            match == JoinTable.NONE ? how == How.LEFT || how == How.ANTI : how != How.ANTI;
        while (more) {
          sources[count] = row;
          matches[count++] = match;
          if (count == Batch.ROWS) {
            context.emit(joined(rows, sources.clone(), table, matches.clone(), count));
            count = 0;
          }
          match = table.nextMatch(match);
          more = match != JoinTable.NONE && how != How.SEMI;
        }
      }
      context.emit(joined(rows, sources, table, matches, count));
    }

    private Batch joined(Batch rows, int[] sources, JoinTable table, int[] matches, int count) {
      List<Vector> columns = new ArrayList<>();
      streamColumns.forEach(column -> columns.add(rows.column(column).select(sources, count)));
      columns.addAll(table.rows().select(matches, count).columns());
      return stream.derive(rows, columns, sources, count);
    }
  }
}
