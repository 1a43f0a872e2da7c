package dev.segue.expressions.function;

import dev.segue.expressions.kernel.KernelNode;
import java.util.function.Function;

/** What {@link FunctionDefinition#define} makes. */
record BuiltinFunction(FunctionDescription description, Function<CallSite, KernelNode> binding)
    implements FunctionDefinition {
  @Override
  public KernelNode bind(CallSite call) {
    return binding.apply(call);
  }

  @Override
  public String toString() {
    return description.signature();
  }
}
