package dev.segue.expressions.function;

import dev.segue.expressions.kernel.KernelNode;
import java.util.function.Function;

/** What {@link FunctionDefinition#define} makes. */
public record BuiltinFunction(
    FunctionDescription description, Function<CallSite, KernelNode> binding)
    implements FunctionDefinition {
  /** The same function with other {@link FunctionDescription#java} methods. */
  public BuiltinFunction inJava(String methods) {
    return new BuiltinFunction(description.inJava(methods), binding);
  }

  @Override
  public KernelNode bind(CallSite call) {
    return binding.apply(call);
  }

  @Override
  public String toString() {
    return description.signature();
  }
}
