package dev.segue.spi.step;

import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a step keeps between batches. Its output has no hidden columns.
 *
 * @param name what the user called the step, by which its state is found in a reshaped job
 * @param eventTimes output columns that the watermark covers, besides copies of its inputs' event
 *     times
 * @param holdBack how far the watermark after the step stays behind the least of its inputs'
 * @param growthAdvice null if the watermark frees all its state; else how a user can bound it
 * @param evicts whether a batch is due when its watermark has moved
 * @param windowLength the longest that a window which it groups by can be; null if it has none, or
 *     there is no limit
 * @param converts whether its first batch rewrites the stored values, which may then have had other
 *     columns
 */
public record StatePlan(
    @Nullable String name,
    List<StateTable> tables,
    StateLayout layout,
    Set<Integer> eventTimes,
    Duration holdBack,
    @Nullable String growthAdvice,
    boolean evicts,
    @Nullable Duration windowLength,
    boolean converts)
    implements Serializable {
  /** What a step's {@code name} property means. */
  public static final String NAME_MEANING =
      "Its identity in the checkpoint, so that its state follows it when the job is reshaped.";

  /** State that the watermark frees, in a step that delays no row beyond it. */
  public static StatePlan of(@Nullable String name, StateLayout layout, StateTable... tables) {
    return new StatePlan(
        name, List.of(tables), layout, Set.of(), Duration.ZERO, null, true, null, false);
  }

  public StatePlan withEventTimes(Set<Integer> columns) {
    return new StatePlan(
        name, tables, layout, columns, holdBack, growthAdvice, evicts, windowLength, converts);
  }

  public StatePlan holdingBack(Duration time) {
    return new StatePlan(
        name, tables, layout, eventTimes, time, growthAdvice, evicts, windowLength, converts);
  }

  /** State that no watermark frees. The advice ends a sentence that starts "To bound it,". */
  public StatePlan growing(String advice) {
    return new StatePlan(
        name, tables, layout, eventTimes, holdBack, advice, false, windowLength, converts);
  }

  /** As {@link #growing}, for state of which the watermark frees only some. */
  public StatePlan partlyGrowing(String advice) {
    return new StatePlan(
        name, tables, layout, eventTimes, holdBack, advice, true, windowLength, converts);
  }

  public StatePlan withWindowLength(@Nullable Duration longest) {
    return new StatePlan(
        name, tables, layout, eventTimes, holdBack, growthAdvice, evicts, longest, converts);
  }

  public StatePlan converting() {
    return new StatePlan(
        name, tables, layout, eventTimes, holdBack, growthAdvice, evicts, windowLength, true);
  }
}
