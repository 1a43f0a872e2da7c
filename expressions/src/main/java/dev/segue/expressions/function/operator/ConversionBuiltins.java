package dev.segue.expressions.function.operator;

import static dev.segue.expressions.function.FunctionDefinition.define;
import static dev.segue.expressions.function.FunctionDescription.NONE;

import dev.segue.expressions.cast.Casts;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.DataType;
import java.util.List;

/** Casts that are written as functions. */
public final class ConversionBuiltins {
  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
                  "int boolean tinyint smallint bigint float double decimal string binary date timestamp",
                  "int(x)",
                  "A cast to the type that it is named after.",
                  "int('12')",
                  "12",
                  ConversionBuiltins::cast)
              .inJava(NONE));

  private ConversionBuiltins() {}

  private static KernelNode cast(CallSite call) {
    DataType type = TypeParser.parseType(call.name());
    if (!Casts.canCast(call.takes(1).type(0), type)) {
      throw call.error(call.type(0) + " cannot be cast to " + type);
    }
    return call.cast(call.argument(0), type);
  }
}
