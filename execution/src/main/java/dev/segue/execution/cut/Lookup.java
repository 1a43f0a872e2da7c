package dev.segue.execution.cut;

import dev.segue.execution.cut.Probes.Bounds;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.option.Node;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.io.Serializable;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Looks for probes in a split of the history, and passes over the rows whose statistics rule them
 * out.
 *
 * @param columns the matched columns
 * @param sourceColumns for those that are just a column of the source, its position there
 */
record Lookup(Probes probes, List<Integer> columns, Map<Integer, Integer> sourceColumns)
    implements SubplanRunner.Reducer<Lookup.Result> {

  /**
   * What a split holds.
   *
   * @param found the probes, by {@link Probes#indexOf}
   * @param bounds those of each matched column, by which later rounds pass over the split
   * @param filled the matched columns in which some row that was read has a value
   */
  record Result(int[] found, Map<Integer, Bounds> bounds, BitSet filled) implements Serializable {}

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }

  @Override
  public SubplanRunner.Reduction<Result> start(Environment environment) {
    return new Scan();
  }

  private static Bounds boundsOf(Vector vector) {
    if (!(vector instanceof LongVector longs)) {
      return Bounds.UNKNOWN;
    }
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int row = 0; row < longs.size(); row++) {
      if (!longs.isNull(row)) {
        least = Math.min(least, longs.values()[row]);
        greatest = Math.max(greatest, longs.values()[row]);
      }
    }
    return new Bounds(least, greatest);
  }

  private final class Scan implements SubplanRunner.Reduction<Result> {
    private final RowKeys keys = new RowKeys(columns);
    private final BitSet found = new BitSet();
    private final Map<Integer, Bounds> seen = new HashMap<>();

    Scan() {
      columns.forEach(column -> seen.put(column, Bounds.EMPTY));
    }

    @Override
    public boolean passesOver(Batch statistics, long rows) {
      Map<Integer, Bounds> bounds = new HashMap<>();
      sourceColumns.forEach(
          (column, source) -> {
            if (!statistics.column(source).isNull(0)) {
              bounds.put(column, boundsOf(statistics.column(source)));
            }
          });
      if (probes.mayLieWithin(bounds)) {
        return false;
      }
      seen.replaceAll((column, sofar) -> sofar.span(bounds.getOrDefault(column, Bounds.UNKNOWN)));
      return true;
    }

    @Override
    public void accept(Batch rows) {
      Map<Integer, Bounds> bounds = new HashMap<>();
      for (int column : columns) {
        Bounds ofColumn = boundsOf(rows.column(column));
        bounds.put(column, ofColumn);
        seen.merge(column, ofColumn, Bounds::span);
      }
      keys.noteFilled(rows);
      if (probes.mayLieWithin(bounds)) {
        for (long key : keys.of(rows)) {
          int index = probes.indexOf(key);
          if (index >= 0) {
            found.set(index);
          }
        }
      }
    }

    @Override
    public Result finish(Node returned, List<Long> failed) {
      return new Result(found.stream().toArray(), seen, keys.filled());
    }
  }
}
