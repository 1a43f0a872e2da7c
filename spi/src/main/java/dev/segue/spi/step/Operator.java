package dev.segue.spi.step;

import dev.segue.spi.vector.Batch;
import java.io.IOException;

/**
 * Runs a step for one task at a time. A task calls {@link #register}, then {@link #process} any
 * number of times, then {@link #finish}. An operator without state may be reused for later tasks.
 *
 * <p>An operator with state sees its task's key groups one after another, each once a batch,
 * whether it has rows or not: {@link #beginGroup}, the rows of each input in turn, and {@link
 * #onWatermark}.
 */
public abstract class Operator implements AutoCloseable {
  private Variables state = Variables.NONE;

  /** An operator that gives the rows that it takes. */
  public static Operator identity() {
    return new Operator() {
      @Override
      public void process(int input, Batch rows, OperatorContext context) throws IOException {
        context.emit(rows);
      }
    };
  }

  /**
   * Takes every variable in scope, before each batch and each iteration, then calls {@link
   * #processState}.
   */
  public final void register(Variables variables) throws IOException {
    state = variables;
    processState(variables);
  }

  /** The variables last registered. */
  protected final Variables state() {
    return state;
  }

  /** Hears of variables that have just been registered. */
  protected void processState(Variables variables) throws IOException {}

  /** Hears that the context's state is now that of another key group. */
  public void beginGroup(OperatorContext context) throws IOException {}

  /**
   * Takes rows of an input, of which there is at least one.
   *
   * <p>An operator without state may throw for a row that it cannot compute, if it has not changed
   * yet. A job that keeps rejects then gives it the rows again in parts, to find that one.
   */
  public abstract void process(int input, Batch rows, OperatorContext context) throws IOException;

  /** Fires a key group's timers, and gives the rows that the batch's watermark closes. */
  public void onWatermark(OperatorContext context) throws IOException {}

  /**
   * Gives a key group's state as rows, for a table with the form {@code OUTPUT} or {@code RESULTS}.
   * It is called in place of {@link #onWatermark}, on a copy of the state, with no rows and the
   * watermark of a finish.
   */
  public void showState(OperatorContext context) throws IOException {}

  /** Gives whatever it held back, and forgets the rows. */
  public void finish(OperatorContext context) throws IOException {}

  @Override
  public void close() {}
}
