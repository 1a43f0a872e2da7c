package dev.segue.spi.step;

import dev.segue.spi.expression.Expression;
import java.io.Serializable;
import java.time.Duration;

/** What a step does to its first input's rows. */
public sealed interface RowEffect extends Serializable {
  /** It may drop, add or reorder rows. */
  record Any() implements RowEffect {}

  /** It gives one row for each row, in order, so a later filter may come before it. */
  record Projects() implements RowEffect {}

  /** It may give several rows for one, so it cannot keep a change stream. */
  record Repeats() implements RowEffect {}

  /** It passes all rows on, and gives their columns an alias. */
  record Qualifies(String alias) implements RowEffect {}

  /** All that it does is keep the rows for which a condition is true. */
  record Filters(Expression condition) implements RowEffect {}

  /** Which rows it gives depends on their positions in their source. */
  record UsesPositions() implements RowEffect {}

  /**
   * Which rows it gives depends on which others are in their batch.
   *
   * @param advice ends a sentence that starts "To work over all batches,"
   */
  record DependsOnBatch(String advice) implements RowEffect {}

  /**
   * It gives each row once for each of its windows, in a column that follows from an event time,
   * and so is one too.
   *
   * @param length that of each window
   */
  record AddsWindow(int column, Duration length) implements RowEffect {}

  /** It passes all rows on, and starts a watermark that follows one of their columns. */
  record MarksEventTime(int column, WatermarkPolicy policy) implements RowEffect {}

  /** It gives a row for a group of rows. Outside append mode it gives one again as it changes. */
  record Aggregates() implements RowEffect {}
}
