package dev.segue.expressions.function;

import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.StructType;
import java.util.function.Function;

/**
 * A function that gives any number of rows for a row, which a step must run.
 *
 * @param keepsEmpty whether it gives a row of nulls in place of no rows
 * @param rows builds a kernel that gives an array, with a struct for each new row
 */
public record Generator(
    FunctionDescription description, boolean keepsEmpty, Function<CallSite, KernelNode> rows)
    implements FunctionDefinition {
  /** The columns that a compiled generator gives. */
  public static StructType columnsOf(Kernel rows) {
    return (StructType) ((ArrayType) rows.type()).element();
  }

  @Override
  public KernelNode bind(CallSite call) {
    throw call.error(
        "`"
            + call.name()
            + "` must be a whole item of a `select`. Use its result in a later step.");
  }

  @Override
  public String toString() {
    return description.signature();
  }
}
