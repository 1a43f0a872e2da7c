package dev.segue.spi.option;

import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.error.Location;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.ArrayType;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes records from trees. A component may be a record, a List (for which one value stands for a
 * list of one), a Map with text keys, an Optional, a {@link Node}, whatever {@link Scalars} reads,
 * or the class of an attached object. A record's constructor may throw to refuse its values.
 */
public final class NodeReader {
  private NodeReader() {}

  /** As {@link #read}, for a tree that may be absent or null. */
  public static <T> @Nullable T readNullable(@Nullable Node node, Class<T> type) {
    return node == null || node.isNull() ? null : read(node, type);
  }

  /** Reads a tree, or throws with the place and the key of what is wrong. */
  public static <T> T read(Node node, Class<T> type) {
    return type.cast(value(node, type));
  }

  private static Object value(Node node, Type type) {
    Class<?> target = Slot.classOf(type);
    try {
      if (Node.class.isAssignableFrom(target)) {
        return target.isInstance(node) ? node : entriesOf(node);
      } else if (target == Optional.class) {
        return node.isNull() ? Optional.empty() : Optional.of(value(node, Slot.contentOf(type)));
      } else if (target == List.class) {
        return list(node, Slot.contentOf(type));
      } else if (target == Map.class) {
        return map(node, Slot.contentOf(type));
      } else if (Scalars.handles(target)) {
        return Scalars.read(node, target);
      } else if (target == Object.class) {
        return requireNonNullElse(NodeWriter.toPlain(node), "null");
      } else if (node instanceof Node.Attached attached && target.isInstance(attached.value())) {
        return attached.value();
      } else if (target.isRecord()) {
        return record(node, target);
      }
      throw new SegueException("a property cannot be of the type " + target.getSimpleName());
    } catch (SegueException e) {
      throw e.at(node.location());
    }
  }

  private static List<Object> list(Node node, Type element) {
    List<Object> values = new ArrayList<>();
    for (Node item : itemsOf(node)) {
      values.add(value(item, element));
    }
    return Collections.unmodifiableList(values);
  }

  private static List<Node> itemsOf(Node node) {
    if (node instanceof Node.Attached attached
        && attached.value() instanceof Expression.Literal literal
        && literal.type() instanceof ArrayType array
        && literal.value() instanceof List<?> elements) {
      List<Node> items = new ArrayList<>();
      elements.forEach(
          each ->
              items.add(
                  new Node.Attached(
                      new Expression.Literal(array.element(), each), node.location())));
      return items;
    }
    return node instanceof Node.Items list ? list.items() : List.of(node);
  }

  private static Map<String, Object> map(Node node, Type content) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (Map.Entry<String, Node> entry : entriesOf(node).entries().entrySet()) {
      try {
        values.put(entry.getKey(), value(entry.getValue(), content));
      } catch (SegueException e) {
        throw CommaAdvice.addTo(e.within(entry.getKey()), entriesOf(node));
      }
    }
    return Collections.unmodifiableMap(values);
  }

  private static Node.Entries entriesOf(Node node) {
    if (node instanceof Node.Entries entries) {
      return entries;
    }
    if (node.isNull()) {
      return new Node.Entries(Map.of(), node.location());
    }
    throw new SegueException(
        "expected keys with values, such as {key: value}, but found "
            + (node instanceof Node.Items ? "a list" : "a single value"));
  }

  private static Object record(Node node, Class<?> type) {
    Optional<Slot> whole = Slot.shaped(type, Property.Shape.WHOLE);
    if (whole.isEmpty() && !(node instanceof Node.Entries)) {
      whole = Slot.shaped(type, Property.Shape.SHORTHAND);
    }
    if (whole.isPresent()) {
      return construct(
          type,
          new Node.Entries(Map.of(whole.get().key(), node), node.location()),
          Node.Entries.EMPTY,
          whole.get());
    }
    Node.Entries given = entriesOf(node);
    Set<String> known = new LinkedHashSet<>();
    for (Slot slot : Slot.flattened(type)) {
      if (slot.shape() != Property.Shape.REST) {
        known.add(slot.key());
      }
    }
    Map<String, Node> rest = new LinkedHashMap<>(given.entries());
    rest.keySet().removeAll(known);
    if (!rest.isEmpty() && Slot.shaped(type, Property.Shape.REST).isEmpty()) {
      Map.Entry<String, Node> first = rest.entrySet().iterator().next();
      throw CommaAdvice.addTo(
          Names.unknown("key", first.getKey(), known).at(first.getValue().location()), given);
    }
    return construct(type, given, new Node.Entries(rest, node.location()), null);
  }

  /** The unkeyed slot is one whose key the user never wrote, so errors leave it out. */
  private static Object construct(
      Class<?> type, Node.Entries given, Node.Entries rest, @Nullable Slot unkeyed) {
    List<Slot> slots = Slot.of(type);
    Class<?>[] classes = new Class<?>[slots.size()];
    @Nullable Object[] values = new Object[slots.size()];
    for (int i = 0; i < values.length; i++) {
      Slot slot = slots.get(i);
      classes[i] = slot.accessor().getReturnType();
      values[i] =
          switch (slot.shape()) {
            case INLINE -> construct(classes[i], given, rest, unkeyed);
            case REST -> rest;
            default -> component(slot, given, slot.equals(unkeyed) ? "" : slot.key());
          };
    }
    try {
      Constructor<?> constructor = type.getDeclaredConstructor(classes);
      constructor.setAccessible(true);
      return constructor.newInstance(values);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof SegueException refusal
          ? refusal
          : new SegueException(String.valueOf(e.getCause()), e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot construct " + type.getName(), e);
    }
  }

  private static @Nullable Object component(Slot slot, Node.Entries given, String label) {
    Node node = given.get(slot.key());
    if (node == null
        || (isNullValue(node)
            && (!slot.isRequired() || Slot.classOf(slot.type()) != Expression.Literal.class))) {
      if (slot.isRequired()) {
        throw new SegueException(
            "`"
                + slot.key()
                + "` is required"
                + (slot.meaning().isEmpty() ? "" : ". " + slot.meaning()));
      }
      if (slot.orElse().isEmpty()) {
        return Slot.classOf(slot.type()) == Optional.class ? Optional.empty() : null;
      }
      node =
          switch (slot.orElse()) {
            case "[]" -> new Node.Items(List.of(), Location.NOWHERE);
            case "{}" -> Node.Entries.EMPTY;
            default -> Node.scalar(slot.orElse());
          };
    }
    try {
      return value(node, slot.type());
    } catch (SegueException e) {
      SegueException shown =
          slot.secret() ? new SegueException("the value is not valid here").at(e.location()) : e;
      throw label.isEmpty() ? shown : shown.within(label);
    }
  }

  private static boolean isNullValue(Node node) {
    return node.isNull()
        || (node instanceof Node.Attached attached
            && attached.value() instanceof Expression.Literal literal
            && literal.value() == null);
  }
}
