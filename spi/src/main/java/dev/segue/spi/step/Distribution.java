package dev.segue.spi.step;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Volatility;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Which of an input's rows must reach the same operator. A stateful step takes each input by key. A
 * stateless one takes its first input {@link Anywhere} or as a {@link Single} run.
 */
public sealed interface Distribution {
  /** What runs over each task's share of the rows before they move; null if nothing does. */
  default @Nullable Supplier<Operator> local() {
    return null;
  }

  /** Any share of the rows, where they are. */
  record Anywhere() implements Distribution {}

  /**
   * All of a batch's rows.
   *
   * @param local runs over each task's share first, to leave fewer rows with the same columns
   */
  record Single(@Nullable Supplier<Operator> local) implements Distribution {}

  /**
   * A whole static table, through {@link OperatorContext#table}.
   *
   * @param refreshEvery the age at which it is read again
   */
  record Broadcast(@Nullable Duration refreshEvery) implements Distribution {}

  /**
   * All the rows with a key, in read order. Batches hold the input's visible columns, and then one
   * more: each row's key as {@link dev.segue.spi.vector.ValueCodec#writeKey} writes it. Keys meet
   * across inputs if their types are the same.
   *
   * @param local runs over each task's share first, to leave fewer rows with the same columns
   */
  record ByKey(List<Expression> keys, @Nullable Supplier<Operator> local) implements Distribution {
    public ByKey {
      keys.forEach(Volatility::requireSteadyKey);
    }
  }

  /** What a combiner makes of the rows, as {@link Messages} to key groups. */
  record Combined(Function<Outbox, Combiner> combiner) implements Distribution {}

  /**
   * As {@link Combined}, but the rows stay where they are. The step's output is the rows that its
   * combiners {@link Outbox#keep}, less those that its operators {@link OperatorContext#drop}.
   */
  record KeysOnly(Function<Outbox, Combiner> combiner) implements Distribution {}
}
