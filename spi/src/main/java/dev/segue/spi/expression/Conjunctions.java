package dev.segue.spi.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes apart and builds conditions that {@code and} joins. */
public final class Conjunctions {
  private Conjunctions() {}

  /** The conditions that must all hold for one to hold. */
  public static List<Expression> partsOf(Expression condition) {
    return condition instanceof Expression.Call call && call.name().equals("and")
        ? call.arguments().stream().flatMap(part -> partsOf(part).stream()).toList()
        : List.of(condition);
  }

  /** The conjunction of some conditions; null if there is none. */
  public static @Nullable Expression of(List<Expression> conditions) {
    return conditions.size() > 1
        ? new Expression.Call("and", List.copyOf(conditions), false, null)
        : conditions.stream().findFirst().orElse(null);
  }
}
