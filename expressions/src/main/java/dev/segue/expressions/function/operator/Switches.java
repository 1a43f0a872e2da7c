package dev.segue.expressions.function.operator;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Switch;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Operators;
import dev.segue.spi.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the long forms of {@code case} that only compare one value with constants. */
final class Switches {
  /** Fewer comparisons than this cost less than a search of a table. */
  private static final int FEWEST_KEYS = 16;

  private Switches() {}

  /** The call as a {@link Switch} among some branches, or null if it has no such form. */
  static @Nullable KernelNode of(CallSite call, List<KernelNode> branches) {
    int count = branches.size() - 1;
    if (count < FEWEST_KEYS) {
      return null;
    }
    List<KernelNode> keys = new ArrayList<>();
    if (call.name().equals(Operators.CASE_OF)) {
      for (int pair = 0; pair < count; pair++) {
        keys.add(call.argument(1 + 2 * pair));
      }
      return of(call, call.argument(0), keys, branches);
    }
    Expression column = null;
    for (int pair = 0; call.name().equals("case") && pair < count; pair++) {
      if (!(call.syntax(2 * pair) instanceof Expression.Call test)
          || !test.name().equals("=")
          || !(test.arguments().get(0) instanceof Expression.ColumnReference compared)
          || !(test.arguments().get(1) instanceof Expression.Literal key)
          || (column != null && !column.equals(compared))) {
        return null;
      }
      column = compared;
      keys.add(call.bind(key));
    }
    return column == null ? null : of(call, call.bind(column), keys, branches);
  }

  private static @Nullable KernelNode of(
      CallSite call, KernelNode subject, List<KernelNode> keys, List<KernelNode> branches) {
    DataType type = subject.type();
    List<Constant> constants = new ArrayList<>();
    for (KernelNode key : keys) {
      // A comparison that casts the subject is left to its own rules.
      boolean isPlain =
          key.type().equals(type)
              || (type.isIntegral()
                  && key.type().isIntegral()
                  && call.common(type, key.type()).equals(type));
      if (!isPlain || !(call.cast(key, type) instanceof Constant constant)) {
        return null;
      }
      constants.add(constant);
    }
    return new Switch(subject, constants, branches).folded();
  }
}
