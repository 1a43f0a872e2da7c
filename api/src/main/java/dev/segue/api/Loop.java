package dev.segue.api;

import dev.segue.spi.option.Node;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Steps that repeat over each batch that brings rows. It is immutable.
 *
 * <pre>{@code
 * orders.loop(Loop.over(rows -> rows.filter("amount > $i * 10"))
 *     .var("i", 0)
 *     .update("i", variable("i").plus(1))
 *     .repeatWhile(variable("i").lt(3)));
 * }</pre>
 */
public final class Loop {
  private final UnaryOperator<Dataset<Row>> body;
  private final Node.Entries properties;

  private Loop(UnaryOperator<Dataset<Row>> body, Node.Entries properties) {
    this.body = body;
    this.properties = properties;
  }

  /**
   * A loop whose body is the steps that a function adds, which keep nothing between batches. The
   * function is called once.
   */
  public static Loop over(UnaryOperator<Dataset<Row>> body) {
    return new Loop(body, Node.Entries.EMPTY);
  }

  /** Declares a variable. Its initial value is a constant or another variable. */
  public Loop var(String name, @Nullable Object initial) {
    return add("vars", name, PropertyTrees.data(initial));
  }

  /**
   * Gives a variable's next value, from the old values and aggregates over this iteration's output.
   */
  public Loop update(String name, Column value) {
    return add("update", name, PropertyTrees.expression(value));
  }

  /** As {@link #update(String, Column)}, in SQL. */
  public Loop update(String name, String value) {
    return update(name, Column.parse(value));
  }

  /** Repeats while a condition holds for the updated values. Without one the body runs once. */
  public Loop repeatWhile(Column condition) {
    return with("while", PropertyTrees.expression(condition));
  }

  /** As {@link #repeatWhile(Column)}, in SQL. */
  public Loop repeatWhile(String condition) {
    return repeatWhile(Column.parse(condition));
  }

  /**
   * Whether {@code all} iterations' rows go on, which is the default, or the {@code last} one's.
   */
  public Loop output(String which) {
    return with("output", PropertyTrees.option(which));
  }

  /** As {@link #output(String)}, from a variable. */
  public Loop output(Column which) {
    return with("output", PropertyTrees.data(which));
  }

  /** Lets each iteration read the previous one's output, not the batch. */
  public Loop feedback() {
    return with("feedback", Node.scalar(true));
  }

  /** As {@link #feedback()}, if a param is true. */
  public Loop feedback(Column whether) {
    return with("feedback", PropertyTrees.data(whether));
  }

  /** Starts the next batch from the last updated values, which are committed with the batch. */
  public Loop carry() {
    return with("carry", Node.scalar(true));
  }

  /** As {@link #carry()}, if a param is true. */
  public Loop carry(Column whether) {
    return with("carry", PropertyTrees.data(whether));
  }

  /** Stops the query beyond this many iterations; by default 1000. */
  public Loop maxIterations(int most) {
    return maxIterations(Column.of(most));
  }

  /** As {@link #maxIterations(int)}, from a variable. */
  public Loop maxIterations(Column most) {
    return with("maxIterations", PropertyTrees.data(most));
  }

  Node properties(Dataset<Row> input) {
    return properties.with("body", input.stepsOf(body));
  }

  private Loop with(String key, Node value) {
    return new Loop(body, properties.with(key, value));
  }

  private Loop add(String key, String name, Node value) {
    return with(
        key,
        (properties.get(key) instanceof Node.Entries known ? known : Node.Entries.EMPTY)
            .with(name, value));
  }
}
