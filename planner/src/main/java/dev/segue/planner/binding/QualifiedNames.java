package dev.segue.planner.binding;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.step.Aliases;
import dev.segue.spi.step.StreamType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Replaces the names that an {@code alias} qualifies in a step's properties, so that steps see only
 * their input's own names.
 */
final class QualifiedNames {
  private QualifiedNames() {}

  /** A value that will be read as some type, with its columns resolved. */
  static Node resolve(Node value, Class<?> target, StreamType input) {
    Node named = withAliases(value, target, input);
    return input.eventTimes().stream()
            .anyMatch(column -> input.schema().name(column).endsWith(StreamType.FIELD_TIME))
        ? withFieldTimes(named, target, input)
        : named;
  }

  /** Where a step asks for a column or a window's time, a watermark's field stands for its copy. */
  private static Node withFieldTimes(Node value, Class<?> target, StreamType input) {
    if (target == Expression.class) {
      return parse(value)
          .<Node>map(
              parsed ->
                  new Node.Attached(
                      parsed.transform(
                          node ->
                              node instanceof Expression.Call call
                                      && call.name().matches("(session_)?window")
                                  ? call.mapChildren(input::withFieldTime)
                                  : node),
                      value.location()))
          .orElse(value);
    } else if (target == ColumnName.class
        && value instanceof Node.Scalar name
        && input.schema().find(name.text() + StreamType.FIELD_TIME) >= 0) {
      String copy = name.text() + StreamType.FIELD_TIME;
      return Node.verbatim(copy, value.location());
    }
    return value;
  }

  private static Node withAliases(Node value, Class<?> target, StreamType input) {
    Aliases aliases = input.aliases();
    if (aliases.byColumn().isEmpty()) {
      return value;
    } else if (target == Expression.class) {
      return parse(value)
          .<Node>map(
              parsed -> new Node.Attached(aliases.resolve(parsed, input.all()), value.location()))
          .orElse(value);
    } else if (target == ColumnName.class
        && value instanceof Node.Scalar name
        && input.all().find(name.text()) < 0) {
      String[] parts = name.text().split("\\.", 2);
      return (parts.length == 2
              ? aliases.find(parts[0], parts[1], input.schema())
              : Optional.<String>empty())
          .<Node>map(column -> Node.verbatim(column, value.location()))
          .orElse(value);
    }
    return value;
  }

  /** A list of expressions, with each {@code alias.*} replaced by its columns. */
  static List<Node> expandStars(List<Node> items, StreamType input) {
    if (input.aliases().byColumn().isEmpty()) {
      return items;
    }
    List<Node> expanded = new ArrayList<>();
    for (Node item : items) {
      List<String> columns =
          parse(item).orElse(null) instanceof Expression.Star star
                  && star.base() instanceof Expression.ColumnReference alias
              ? input.aliases().columnsOf(alias.name(), input.schema())
              : List.of();
      if (columns.isEmpty()) {
        expanded.add(item);
      }
      columns.forEach(
          column ->
              expanded.add(
                  new Node.Attached(new Expression.ColumnReference(column), item.location())));
    }
    return expanded;
  }

  /** What does not parse is left for the reader, which explains it in its place. */
  private static Optional<Expression> parse(Node value) {
    try {
      return Optional.of(NodeReader.read(value, Expression.class));
    } catch (SegueException e) {
      return Optional.empty();
    }
  }
}
