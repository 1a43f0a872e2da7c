package dev.segue.expressions.accumulator;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.FunctionDescription;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.type.DataType;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * An aggregate. The examples are over three rows, in which {@code x} is 1, 2 and 2, and {@code k}
 * is a, a and b.
 *
 * @param binding checks a call's arguments, and chooses its accumulator
 * @param keepsValues whether its state grows with its values
 */
public record AggregateFunction(
    FunctionDescription description,
    Function<AggregateSite, Choice> binding,
    Stored stored,
    boolean keepsValues)
    implements FunctionDefinition {
  /**
   * An accumulator's kind, and the type of its result.
   *
   * @param detail what its bytes depend on, besides the call and its arguments' types
   */
  public record Choice(DataType type, Supplier<Accumulator> factory, String detail) {
    public Choice(DataType type, Supplier<Accumulator> factory) {
      this(type, factory, "");
    }
  }

  /**
   * Makes an accumulator that can pass over the bytes of a call that the job no longer has. Its
   * results mean nothing.
   */
  @FunctionalInterface
  public interface Stored {
    Accumulator alike(DataType firstArgument, String detail);
  }

  /** As {@link FunctionDefinition#define}. */
  public static AggregateFunction aggregate(
      String names,
      String signature,
      String summary,
      String example,
      String result,
      Function<AggregateSite, Choice> binding,
      Stored stored) {
    return new AggregateFunction(
        new FunctionDescription(names, signature, summary, example, result),
        binding,
        stored,
        false);
  }

  public AggregateFunction keepingValues() {
    return new AggregateFunction(description, binding, stored, true);
  }

  /** The same aggregate with other {@link FunctionDescription#java} methods. */
  public AggregateFunction inJava(String methods) {
    return new AggregateFunction(description.inJava(methods), binding, stored, keepsValues);
  }

  /** Its first name, under which its state is stored. */
  public String name() {
    return description.allNames().get(0);
  }

  @Override
  public KernelNode bind(CallSite call) {
    throw call.error(
        "`"
            + call.name()
            + "` is an aggregate, which cannot stand here. Aggregates belong in an `aggregate` step's `compute`, an `export` or a loop's `update`, and not inside one another.");
  }

  @Override
  public String toString() {
    return description.signature();
  }
}
