package dev.segue.planner.binding;

import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.DataType;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The variables that properties may refer to.
 *
 * @param types every variable's type, params included
 * @param params the values that are known at planning
 */
public record Scope(Map<String, DataType> types, Map<String, Expression.Literal> params) {
  /** The params alone. */
  public static Scope of(Map<String, Expression.Literal> params) {
    Map<String, DataType> types = new LinkedHashMap<>();
    params.forEach((name, value) -> types.put(name, value.type()));
    return new Scope(types, params);
  }

  /** This scope with more variables, none of which may hide another. */
  public Scope with(Map<String, DataType> more) {
    Map<String, DataType> all = new LinkedHashMap<>(types);
    more.forEach(
        (name, type) -> {
          if (all.put(Expression.Variable.requireName(name), type) != null) {
            throw new SegueException(
                "the variable `" + name + "` would hide another of that name. Rename one of them.");
          }
        });
    return new Scope(all, params);
  }

  DataType typeOf(String name) {
    DataType type = types.get(name);
    if (type == null) {
      throw Names.unknown("variable", name, types.keySet());
    }
    return type;
  }
}
