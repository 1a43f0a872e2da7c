package dev.segue.spi.step;

import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the planner knows of the rows on an edge of the plan.
 *
 * @param hidden columns that follow the schema's in every batch, such as {@code _file}. Expressions
 *     may read them, and a step without state passes them on after its own columns
 * @param eventTimes the columns that a watermark covers: timestamps, or windows made from them
 * @param delay the greatest delay of those watermarks
 * @param aggregated whether an aggregate stands before
 * @param bounded whether it is a static table, which is read whole
 * @param changes null unless it is a change stream
 */
public record StreamType(
    StructType schema,
    StructType hidden,
    Set<Integer> eventTimes,
    Duration delay,
    boolean aggregated,
    boolean bounded,
    @Nullable Changes changes)
    implements Serializable {
  /** A stream with no hidden columns and no watermark. */
  public static StreamType of(StructType schema) {
    return new StreamType(schema, StructType.EMPTY, Set.of(), Duration.ZERO, false, false, null);
  }

  public StreamType withColumns(StructType visible, StructType notVisible, Set<Integer> times) {
    return new StreamType(visible, notVisible, times, delay, aggregated, bounded, changes);
  }

  public StreamType withHidden(StructType columns) {
    return withColumns(schema, columns, eventTimes);
  }

  public StreamType withWatermark(Set<Integer> columns, Duration behind) {
    return new StreamType(schema, hidden, columns, behind, aggregated, bounded, changes);
  }

  public StreamType asAggregated() {
    return new StreamType(schema, hidden, eventTimes, delay, true, bounded, changes);
  }

  public StreamType asBounded() {
    return new StreamType(schema, hidden, eventTimes, delay, aggregated, true, changes);
  }

  public StreamType withChanges(@Nullable Changes replaced) {
    return new StreamType(schema, hidden, eventTimes, delay, aggregated, bounded, replaced);
  }

  /** Every column of a batch. */
  public StructType all() {
    return hidden.size() == 0 ? schema : schema.plus(hidden.fields());
  }

  /** A batch's hidden columns. */
  public List<Vector> hiddenOf(Batch batch) {
    return batch.columns().subList(schema.size(), batch.columns().size());
  }

  /**
   * A stateless step's output, with the hidden columns and the origin of the rows that it came
   * from.
   *
   * @param sources for each new row, its row of the input
   */
  public Batch derive(Batch input, List<Vector> columns, int[] sources, int count) {
    Batch carried = input.withColumns(hiddenOf(input)).select(sources, count);
    List<Vector> all = new ArrayList<>(columns);
    all.addAll(carried.columns());
    return carried.withColumns(all);
  }
}
