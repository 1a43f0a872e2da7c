package dev.segue.expressions.function;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.expressions.kernel.KernelNode;

/** An entry of the {@link FunctionCatalog}. Each family of functions is an enum of these. */
public interface FunctionDefinition {
  FunctionDescription description();

  /** Checks a call's arguments, and builds its kernel. */
  KernelNode bind(CallSite call);
}
