package dev.segue.spi.option;

import dev.segue.spi.error.Location;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.StructValue;
import dev.segue.spi.vector.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes trees from records, in the form that {@link NodeReader} reads. Null components are left
 * out.
 */
public final class NodeWriter {
  private NodeWriter() {}

  /** The tree of a record, a list, a map, or a single value. */
  public static Node write(@Nullable Object value) {
    if (value instanceof Node node) {
      return node;
    } else if (value == null
        || value instanceof String
        || value instanceof Boolean
        || value instanceof BigDecimal) {
      return Node.scalar(value);
    } else if (value instanceof Double || value instanceof Float) {
      return Node.scalar(
          Double.isFinite(((Number) value).doubleValue())
              ? new BigDecimal(value.toString())
              : value.toString());
    } else if (value instanceof Number) {
      return Node.scalar(value);
    } else if (value instanceof Collection<?> items) {
      List<Node> nodes = new ArrayList<>();
      for (Object item : items) {
        nodes.add(write(item));
      }
      return new Node.Items(nodes, Location.NOWHERE);
    } else if (value instanceof Map<?, ?> map) {
      Map<String, Node> entries = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        entries.put(String.valueOf(entry.getKey()), write(entry.getValue()));
      }
      return new Node.Entries(entries, Location.NOWHERE);
    }
    return writeTyped(value);
  }

  /** A tree as maps, lists and plain values. */
  public static @Nullable Object toPlain(Node node) {
    if (node instanceof Node.Scalar scalar) {
      return Scalars.literal(scalar).value();
    } else if (node instanceof Node.Attached attached) {
      return attached.value() instanceof Expression.Literal literal
          ? literal.value()
          : attached.value();
    } else if (node instanceof Node.Items list) {
      List<@Nullable Object> items = new ArrayList<>();
      list.items().forEach(item -> items.add(toPlain(item)));
      return items;
    }
    Map<String, @Nullable Object> entries = new LinkedHashMap<>();
    ((Node.Entries) node).entries().forEach((key, value) -> entries.put(key, toPlain(value)));
    return entries;
  }

  private static Node writeTyped(Object value) {
    if (value instanceof Enum<?> constant) {
      return Node.scalar(Scalars.spell(constant));
    } else if (value instanceof Duration duration) {
      return Node.scalar(Durations.format(duration));
    } else if (value instanceof Instant instant) {
      return Node.scalar(Timestamps.formatIso(Values.micros(instant)));
    } else if (value instanceof StructType schema) {
      return Node.scalar(schema.toDdl());
    } else if (value instanceof Expression expression) {
      return Node.scalar(ExpressionPrinter.print(expression));
    } else if (value instanceof byte[] bytes) {
      return Node.scalar(Base64.getEncoder().encodeToString(bytes));
    } else if (value instanceof Optional<?> optional) {
      return write(optional.orElse(null));
    } else if (value instanceof StructValue struct) {
      Map<String, Node> fields = new LinkedHashMap<>();
      for (int i = 0; i < struct.type().size(); i++) {
        fields.put(struct.type().name(i), write(struct.values().get(i)));
      }
      return new Node.Entries(fields, Location.NOWHERE);
    } else if (value instanceof Record
        && !(value instanceof DataType)
        && !(value instanceof ColumnName)) {
      return writeRecord(value);
    }
    return Node.scalar(value.toString());
  }

  private static Node writeRecord(Object record) {
    Map<String, Node> entries = new LinkedHashMap<>();
    for (Slot slot : Slot.of(record.getClass())) {
      Node node;
      try {
        node = write(slot.accessor().invoke(record));
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("cannot read " + slot.accessor(), e);
      }
      if (slot.shape() == Property.Shape.WHOLE) {
        return node;
      } else if (slot.shape() == Property.Shape.INLINE || slot.shape() == Property.Shape.REST) {
        entries.putAll(((Node.Entries) node).entries());
      } else if (!node.isNull()) {
        entries.put(slot.key(), node);
      }
    }
    return new Node.Entries(entries, Location.NOWHERE);
  }
}
