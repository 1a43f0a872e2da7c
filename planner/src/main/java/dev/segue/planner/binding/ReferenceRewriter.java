package dev.segue.planner.binding;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.Property;
import dev.segue.spi.option.Scalars;
import dev.segue.spi.option.Slot;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Walks properties beside the record that they will be read as, and swaps each {@code $name} for a
 * typed placeholder. What is wrong in other ways is left for the reader to report.
 */
public final class ReferenceRewriter {
  private static final Set<Class<?>> SHAPING =
      Set.of(ColumnName.class, StructType.class, DataType.class);

  private final Scope scope;
  private final Optional<Class<?>> restType;
  private final StreamType input;
  private final boolean fillsOptional;
  private final Map<String, List<String>> references = new LinkedHashMap<>();

  private ReferenceRewriter(
      Scope scope, Optional<Class<?>> restType, StreamType input, boolean fillsOptional) {
    this.input = input;
    this.scope = scope;
    this.restType = restType;
    this.fillsOptional = fillsOptional;
  }

  /**
   * Rewrites properties, or throws if a reference is unknown, cannot fit, or could change columns.
   *
   * @param restType the record of the keys that no component takes, if it is known
   */
  public static Rewritten rewrite(
      Node properties, Class<?> type, Optional<Class<?>> restType, Scope scope) {
    return rewrite(properties, type, restType, scope, StreamType.of(StructType.EMPTY));
  }

  /**
   * The same for a step, in which a name such as {@code o.id} also becomes that of its input's
   * column.
   */
  public static Rewritten rewrite(
      Node properties, Class<?> type, Optional<Class<?>> restType, Scope scope, StreamType input) {
    // First leave optional properties empty, since a placeholder could fail their validation. If
    // the record needs one of them, try again with placeholders.
    Rewritten sparse =
        new ReferenceRewriter(scope, restType, input, false).rewrite(properties, type);
    if (sparse.stateReferences().isEmpty() || isReadable(sparse, type)) {
      return sparse;
    }
    Rewritten filled =
        new ReferenceRewriter(scope, restType, input, true).rewrite(properties, type);
    return isReadable(filled, type) ? filled : sparse;
  }

  /** Gives each variable of an expression its type, and each param its value. */
  public static Expression type(Expression expression, Scope scope) {
    return expression.transform(
        node ->
            node instanceof Expression.Variable variable
                ? new Expression.Variable(
                    variable.name(),
                    scope.typeOf(variable.name()),
                    scope.params().get(variable.name()))
                : node);
  }

  /** Where a value stands, and what may stand there. */
  private record Place(String pointer, Type type, boolean fixed, boolean optional) {
    Place inside(String key, Type content) {
      return new Place(JsonPointers.child(pointer, key), content, fixed, false);
    }

    Place as(Type other) {
      return new Place(pointer, other, fixed, optional);
    }

    Place at(Slot slot) {
      return new Place(
          JsonPointers.child(pointer, slot.key()),
          slot.type(),
          fixed || slot.fixed(),
          !slot.isRequired());
    }
  }

  private Rewritten rewrite(Node properties, Class<?> type) {
    Node rewritten = walk(properties, new Place("", type, false, false));
    return new Rewritten(rewritten, references);
  }

  private static boolean isReadable(Rewritten rewritten, Class<?> type) {
    try {
      NodeReader.read(rewritten.properties(), type);
      return true;
    } catch (SegueException e) {
      return false;
    }
  }

  private Node walk(Node node, Place place) {
    Class<?> target = Slot.classOf(place.type());
    if (target == Optional.class) {
      return walk(node, place.as(Slot.contentOf(place.type())));
    }
    if (target.isRecord() && !Scalars.handles(target) && !Node.class.isAssignableFrom(target)) {
      return walkRecord(node, target, place);
    }
    Type content =
        target == List.class || target == Map.class ? Slot.contentOf(place.type()) : Object.class;
    if (node instanceof Node.Items list) {
      List<Node> items = new ArrayList<>();
      for (Node item :
          content == Expression.class
              ? QualifiedNames.expandStars(list.items(), input)
              : list.items()) {
        items.add(walk(item, place.inside(String.valueOf(items.size()), content)));
      }
      return new Node.Items(items, node.location());
    }
    if (target == List.class && !isArrayReference(node)) {
      return walk(node, place.as(content));
    }
    if (node instanceof Node.Entries map) {
      Map<String, Node> entries = new LinkedHashMap<>();
      map.entries()
          .forEach((key, value) -> entries.put(key, walk(value, place.inside(key, content))));
      return new Node.Entries(entries, node.location());
    }
    try {
      Node resolved = QualifiedNames.resolve(node, target, input);
      return target == Expression.class
          ? expression(resolved, place)
          : wholeValue(resolved, target, place);
    } catch (SegueException e) {
      throw e.within(place.pointer().isEmpty() ? "the value" : place.pointer().substring(1))
          .at(node.location());
    }
  }

  private Node walkRecord(Node node, Class<?> record, Place place) {
    Optional<Slot> whole = Slot.shaped(record, Property.Shape.WHOLE);
    if (whole.isPresent()) {
      return walk(
          node,
          new Place(
              place.pointer(), whole.get().type(), place.fixed() || whole.get().fixed(), false));
    }
    if (!(node instanceof Node.Entries map)) {
      Optional<Slot> shorthand = Slot.shaped(record, Property.Shape.SHORTHAND);
      if (shorthand.isEmpty()) {
        return node;
      }
      // Keep the shorthand, unless it holds a variable, whose JSON pointer needs the key.
      int before = references.size();
      Node value = walk(node, place.at(shorthand.get()));
      return references.size() == before
          ? value
          : new Node.Entries(Map.of(shorthand.get().key(), value), node.location());
    }
    List<Slot> slots = Slot.flattened(record);
    if (Slot.shaped(record, Property.Shape.REST).isPresent()) {
      restType.ifPresent(type -> slots.addAll(Slot.flattened(type)));
    }
    Map<String, Node> entries = new LinkedHashMap<>();
    map.entries()
        .forEach(
            (key, value) -> {
              Place inner =
                  slots.stream()
                      .filter(slot -> slot.key().equals(key) && slot.shape() != Property.Shape.REST)
                      .findFirst()
                      .map(place::at)
                      .orElse(place.inside(key, Object.class));
              entries.put(key, walk(value, inner));
            });
    return new Node.Entries(entries, node.location());
  }

  private Node expression(Node node, Place place) {
    if (node instanceof Node.Scalar scalar && scalar.text().indexOf('$') < 0) {
      return node;
    }
    Expression parsed;
    try {
      parsed = NodeReader.read(node, Expression.class);
    } catch (SegueException e) {
      // Leave the error to NodeReader, which sees the neighbouring keys and can explain text cut at
      // a comma.
      return node;
    }
    List<String> names =
        parsed.find(Expression.Variable.class).stream()
            .map(Expression.Variable::name)
            .distinct()
            .toList();
    if (names.isEmpty()) {
      return node;
    }
    Expression typed = type(parsed, scope);
    names.forEach(name -> refuseIfFixed(name, place.fixed()));
    references.put(place.pointer(), names);
    return new Node.Attached(typed, node.location());
  }

  private Node wholeValue(Node node, Class<?> target, Place place) {
    String name = referenceIn(node);
    if (name == null) {
      if (node instanceof Node.Scalar scalar
          && !scalar.verbatim()
          && scalar.text().startsWith("$$")) {
        return Node.verbatim(scalar.text().substring(1), node.location());
      }
      return node;
    }
    DataType type = scope.typeOf(name);
    refuseIfFixed(name, place.fixed() || SHAPING.contains(target));
    if (target != List.class && !Scalars.accepts(target, type)) {
      throw new SegueException(
          "expected "
              + Scalars.describe(target)
              + ", but the variable `"
              + name
              + "` is of type "
              + type);
    }
    references.put(place.pointer(), List.of(name));
    Expression.Literal value = scope.params().get(name);
    if (value == null) {
      value =
          place.optional() && !fillsOptional
              ? new Expression.Literal(type, null)
              : Placeholders.of(target, type);
    }
    return new Node.Attached(value, node.location());
  }

  private void refuseIfFixed(String name, boolean fixed) {
    if (fixed && !scope.params().containsKey(name)) {
      throw new SegueException(
          "the variable `"
              + name
              + "` cannot stand here, since binding may not change a step's columns or the layout of its state. Use a constant or a param.");
    }
  }

  private boolean isArrayReference(Node node) {
    String name = referenceIn(node);
    return name != null && scope.types().get(name) instanceof ArrayType;
  }

  private static @Nullable String referenceIn(Node node) {
    if (node instanceof Node.Attached attached
        && attached.value() instanceof Expression.Variable variable) {
      return variable.name();
    }
    return node instanceof Node.Scalar scalar && !scalar.verbatim()
        ? Expression.Variable.nameIn(scalar.text())
        : null;
  }
}
