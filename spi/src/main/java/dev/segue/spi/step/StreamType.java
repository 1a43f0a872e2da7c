package dev.segue.spi.step;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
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
 * @param windowLength the longest that a window among the event times can be; null if there is
 *     none, or no limit
 * @param aliases the stream names that may qualify its columns
 */
public record StreamType(
    StructType schema,
    StructType hidden,
    Set<Integer> eventTimes,
    Duration delay,
    boolean aggregated,
    boolean bounded,
    @Nullable Changes changes,
    @Nullable Duration windowLength,
    Aliases aliases)
    implements Serializable {

  /** How the name ends of a column that copies a struct's field for a watermark. */
  public static final String FIELD_TIME = " (event time)";

  /** A stream with no hidden columns and no watermark. */
  public static StreamType of(StructType schema) {
    return new StreamType(
        schema, StructType.EMPTY, Set.of(), Duration.ZERO, false, false, null, null, Aliases.NONE);
  }

  public StreamType withColumns(StructType visible, StructType notVisible, Set<Integer> times) {
    return new StreamType(
        visible,
        notVisible,
        times,
        delay,
        aggregated,
        bounded,
        changes,
        windowLength,
        aliases.retaining(visible));
  }

  /**
   * Whether a watermark covers a value: one of the {@link #eventTimes}, the field that one copies,
   * or the end or the {@code window_time} of one.
   */
  public boolean isEventTime(Expression value) {
    Expression time = withFieldTime(value);
    if (time instanceof Expression.Member member && member.name().equalsIgnoreCase("end")) {
      time = member.base();
    } else if (time instanceof Expression.Call call
        && call.name().equals("window_time")
        && call.arguments().size() == 1) {
      time = withFieldTime(call.arguments().get(0));
    }
    return time instanceof Expression.ColumnReference column
        && eventTimes.contains(schema.find(column.name()));
  }

  /** The column that copies a struct's field for a watermark, or else the value itself. */
  public Expression withFieldTime(Expression value) {
    String path = FIELD_TIME;
    Expression base = value;
    while (base instanceof Expression.Member member) {
      path = "." + member.name() + path;
      base = member.base();
    }
    int copy =
        base instanceof Expression.ColumnReference column ? schema.find(column.name() + path) : -1;
    return copy < 0 ? value : new Expression.ColumnReference(schema.name(copy));
  }

  public StreamType withHidden(StructType columns) {
    return withColumns(schema, columns, eventTimes);
  }

  public StreamType withWatermark(Set<Integer> columns, Duration behind) {
    return new StreamType(
        schema, hidden, columns, behind, aggregated, bounded, changes, windowLength, aliases);
  }

  public StreamType asAggregated() {
    return new StreamType(
        schema, hidden, eventTimes, delay, true, bounded, changes, windowLength, aliases);
  }

  public StreamType asBounded() {
    return new StreamType(
        schema, hidden, eventTimes, delay, aggregated, true, changes, windowLength, aliases);
  }

  public StreamType withChanges(@Nullable Changes replaced) {
    return new StreamType(
        schema, hidden, eventTimes, delay, aggregated, bounded, replaced, windowLength, aliases);
  }

  public StreamType withWindowLength(@Nullable Duration longest) {
    return new StreamType(
        schema, hidden, eventTimes, delay, aggregated, bounded, changes, longest, aliases);
  }

  public StreamType withAliases(Aliases replaced) {
    return new StreamType(
        schema, hidden, eventTimes, delay, aggregated, bounded, changes, windowLength, replaced);
  }

  /** The {@link #windowLength} of a stream that has the windows of several. */
  public static @Nullable Duration longestWindow(Collection<StreamType> streams) {
    List<StreamType> windowed =
        streams.stream()
            .filter(
                stream ->
                    stream.eventTimes.stream()
                        .anyMatch(column -> stream.schema.type(column) instanceof StructType))
            .toList();
    return windowed.isEmpty() || windowed.stream().anyMatch(stream -> stream.windowLength == null)
        ? null
        : Collections.max(
            windowed.stream().map(stream -> requireNonNull(stream.windowLength)).toList());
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
