package dev.segue.execution.cut;

import static java.util.Objects.requireNonNull;

import dev.segue.execution.task.SourceExpression;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that some ranges of a partition gave, in order.
 *
 * @param times their event times, or {@link #NO_TIME}
 * @param numbers the sorted values of each matched column that has a whole number, date or time in
 *     every row
 * @param filled the matched columns in which some row has a value
 * @param malformed the offsets of the records that could not be read, or on which a step failed
 */
record PartitionSample(
    long[] offsets,
    long[] keys,
    long[] times,
    Map<Integer, long[]> numbers,
    BitSet filled,
    long[] malformed)
    implements Serializable {

  static final long NO_TIME = Long.MIN_VALUE;

  /** Makes a sample of a split. */
  record Reader(List<Integer> columns, @Nullable SourceExpression time)
      implements SubplanRunner.Reducer<PartitionSample> {
    @Override
    public Class<PartitionSample> resultType() {
      return PartitionSample.class;
    }

    @Override
    public SubplanRunner.Reduction<PartitionSample> start(Environment environment) {
      return new Builder(columns, time == null ? null : time.compile(environment));
    }
  }

  private static long[] concat(List<long[]> parts) {
    long[] all = new long[parts.stream().mapToInt(part -> part.length).sum()];
    int size = 0;
    for (long[] part : parts) {
      System.arraycopy(part, 0, all, size, part.length);
      size += part.length;
    }
    return all;
  }

  private static final class Builder implements SubplanRunner.Reduction<PartitionSample> {
    private final @Nullable Function<Batch, Vector> time;
    private final RowKeys rowKeys;
    private final List<long[]> offsets = new ArrayList<>();
    private final List<long[]> keys = new ArrayList<>();
    private final List<long[]> times = new ArrayList<>();
    private final Map<Integer, List<long[]>> numbers = new HashMap<>();

    Builder(List<Integer> columns, @Nullable Function<Batch, Vector> time) {
      this.time = time;
      rowKeys = new RowKeys(columns);
      columns.forEach(column -> numbers.put(column, new ArrayList<>()));
    }

    @Override
    public boolean passesOver(Batch bounds, long rows) {
      return false;
    }

    @Override
    public void accept(Batch rows) {
      long[] positions = requireNonNull(requireNonNull(rows.origin()).positions());
      offsets.add(Arrays.copyOf(positions, rows.size()));
      keys.add(rowKeys.of(rows));
      rowKeys.noteFilled(rows);
      times.add(timesOf(rows));
      numbers.keySet().removeIf(column -> !isAllNumbers(rows.column(column)));
      numbers.forEach(
          (column, values) ->
              values.add(Arrays.copyOf(((LongVector) rows.column(column)).values(), rows.size())));
    }

    @Override
    public PartitionSample finish(Node returned, List<Long> failed) {
      Map<Integer, long[]> sorted = new HashMap<>();
      numbers.forEach((column, values) -> sorted.put(column, concat(values)));
      sorted.values().forEach(Arrays::sort);
      long[] malformed =
          Stream.concat(
                  ((Node.Items) returned)
                      .items().stream().map(item -> NodeReader.read(item, Long.class)),
                  failed.stream())
              .mapToLong(Long::longValue)
              .sorted()
              .toArray();
      return new PartitionSample(
          concat(offsets), concat(keys), concat(times), sorted, rowKeys.filled(), malformed);
    }

    private long[] timesOf(Batch rows) {
      long[] micros = new long[rows.size()];
      Arrays.fill(micros, NO_TIME);
      if (time != null && time.apply(rows) instanceof LongVector longs) {
        for (int row = 0; row < micros.length; row++) {
          micros[row] = longs.isNull(row) ? NO_TIME : longs.values()[row];
        }
      }
      return micros;
    }

    private static boolean isAllNumbers(Vector vector) {
      for (int row = 0; vector.nulls() != null && row < vector.size(); row++) {
        if (vector.isNull(row)) {
          return false;
        }
      }
      return vector instanceof LongVector;
    }
  }
}
