package dev.segue.expressions.function;

import dev.segue.expressions.kernel.KernelNode;
import java.util.function.Function;

/**
 * A function that expressions may call. To add a built-in one, {@link #define} it in the list of
 * its subject, such as {@code NumberBuiltins.ALL}. Its example becomes a test and a row of the
 * reference, and its signature becomes methods of the Java API.
 */
public interface FunctionDefinition {
  FunctionDescription description();

  /** Checks a call's arguments, and builds its kernel. */
  KernelNode bind(CallSite call);

  /**
   * A built-in function.
   *
   * @param names its name and then any aliases, with spaces between
   * @param result the example's value, cast to a string
   * @param binding checks a call's arguments, and builds its kernel
   */
  static BuiltinFunction define(
      String names,
      String signature,
      String summary,
      String example,
      String result,
      Function<CallSite, KernelNode> binding) {
    return new BuiltinFunction(
        new FunctionDescription(names, signature, summary, example, result), binding);
  }
}
