package dev.segue.spi.step;

import dev.segue.spi.expression.Expression;
import java.io.Serializable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The variables in scope, by name. */
public record Variables(Map<String, Expression.Literal> values) implements Serializable {
  public static final Variables NONE = new Variables(Map.of());

  /** The name of the batch's id. */
  public static final String BATCH_ID = "batchId";

  public Variables {
    values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
  }

  /** These variables, with some added or replaced. */
  public Variables with(Map<String, Expression.Literal> more) {
    Map<String, Expression.Literal> all = new LinkedHashMap<>(values);
    all.putAll(more);
    return new Variables(all);
  }

  /** Those of these variables that have one of some names. */
  public Variables only(Set<String> names) {
    if (names.containsAll(values.keySet())) {
      return this;
    }
    Map<String, Expression.Literal> kept = new LinkedHashMap<>(values);
    kept.keySet().retainAll(names);
    return new Variables(kept);
  }

  /** The values as plain objects. */
  public Map<String, @Nullable Object> plain() {
    Map<String, @Nullable Object> plain = new LinkedHashMap<>();
    values.forEach((name, literal) -> plain.put(name, literal.value()));
    return Collections.unmodifiableMap(plain);
  }
}
