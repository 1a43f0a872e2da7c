package dev.segue.spi.step;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.state.StateLayout;
import java.util.List;
import java.util.Optional;

/** What a step may use while it is planned, in analysis and in tasks. */
public interface StepContext extends ConnectorContext {
  /** The stream that the step stands in, and then its {@link OtherInput} if it has one. */
  List<StreamType> inputs();

  /** The stream that the step stands in. */
  default StreamType input() {
    return inputs().get(0);
  }

  /** The mode of the outputs that the step feeds. */
  OutputMode outputMode();

  /**
   * Whether anything reads an output column. If not, a {@link dev.segue.spi.vector.NullVector} may
   * stand in for it.
   */
  boolean isUsed(int column);

  /**
   * Whether anything reads a field of an output column that is a struct. If not, it may be null.
   */
  default boolean isUsed(int column, String field) {
    return true;
  }

  /**
   * Whether its changes go to a step that needs all of a key's, also within one batch. A step that
   * cannot give them says why, or stays {@linkplain Changes#isCompact compact}.
   */
  default boolean needsEveryVersion() {
    return false;
  }

  /** The layout that the step's stored state has, if a batch has stored any. */
  Optional<StateLayout> storedLayout();

  /** Whether a variable is a param, and so has one value for the whole run. */
  default boolean isParam(String variable) {
    return false;
  }

  /** Compiles an expression over some columns. */
  Kernel compile(Expression expression, StreamType columns);

  /** The user's functions, and the batch's time. */
  Environment environment();

  /** Where users' classes are found. */
  ClassLoader classLoader();

  /** A pool for this step in this process, which outlives its operators and ends with the run. */
  Resources resources();
}
