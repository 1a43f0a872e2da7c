package dev.segue.spi.option;

import dev.segue.spi.error.Location;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A JSON-like tree that remembers where it was written. A plan keeps properties in this form, since
 * a typed record cannot hold {@code n: $k}. A map's value has the location of its key.
 */
public sealed interface Node extends Serializable {
  Location location();

  /**
   * A single value.
   *
   * @param value a String, Boolean, Long or BigDecimal
   * @param text the value as written, which is what a text property takes: {@code 010} stays so
   * @param verbatim whether the text was inserted, and so is never scanned for references
   */
  record Scalar(@Nullable Object value, String text, boolean verbatim, Location location)
      implements Node {}

  /** A list. */
  record Items(List<Node> items, Location location) implements Node {}

  /** A map, in the order written. */
  record Entries(Map<String, Node> entries, Location location) implements Node {
    public static final Entries EMPTY = new Entries(Map.of(), Location.NOWHERE);

    public Entries {
      entries = Collections.unmodifiableMap(new LinkedHashMap<>(entries));
    }

    public @Nullable Node get(String key) {
      return entries.get(key);
    }

    public Entries with(String key, Node value) {
      Map<String, Node> changed = new LinkedHashMap<>(entries);
      changed.put(key, value);
      return new Entries(changed, location);
    }

    public Entries without(String key) {
      Map<String, Node> changed = new LinkedHashMap<>(entries);
      changed.remove(key);
      return new Entries(changed, location);
    }
  }

  /**
   * An object with no text form: a lambda from the Java API, a parsed expression, or a variable's
   * value as an {@code Expression.Literal}.
   */
  record Attached(Object value, Location location) implements Node {}

  /** A scalar for a String, a Boolean, a whole number, a BigDecimal or null. */
  static Scalar scalar(@Nullable Object value) {
    Object plain =
        value instanceof Number number && !(value instanceof BigDecimal)
            ? (Object) number.longValue()
            : value;
    return new Scalar(plain, String.valueOf(plain), false, Location.NOWHERE);
  }

  /** Text that is never scanned for references, even if it has a dollar sign. */
  static Scalar verbatim(String text, Location location) {
    return new Scalar(text, text, true, location);
  }

  /** Whether this is the scalar null. */
  default boolean isNull() {
    return this instanceof Scalar scalar && scalar.value() == null;
  }
}
