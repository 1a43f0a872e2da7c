package dev.segue.api;

/**
 * A {@link StatefulProcessor} whose keys start from existing data.
 *
 * @param <K> the keys
 * @param <I> the rows that it takes
 * @param <O> the rows that it gives
 * @param <S> the rows of the initial state
 */
public abstract class StatefulProcessorWithInitialState<K, I, O, S>
    extends StatefulProcessor<K, I, O> {
  /** Makes a processor that has no handle yet. */
  protected StatefulProcessorWithInitialState() {}

  /**
   * Takes one row of the initial state, in a checkpoint's first batch and before any of the key's
   * rows.
   */
  public abstract void handleInitialState(K key, S initialState, TimerValues timerValues);
}
