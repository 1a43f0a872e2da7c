package dev.segue.planner.sql.syntax;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.SourceText;
import dev.segue.spi.option.Node;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A query's text, and where in it each name and call stands. */
public final class Statement {
  private final SourceText source;
  private final IdentityHashMap<Expression, Integer> positions = new IdentityHashMap<>();
  private final List<Isolated> isolated = new ArrayList<>();

  /** A part of the text with a subquery that cannot name the outer query's columns, and why. */
  private record Isolated(int from, int to, String cause) {}

  public Statement(SourceText source) {
    this.source = source;
  }

  public SourceText source() {
    return source;
  }

  void note(Expression node, int at) {
    positions.put(node, at);
  }

  /** Notes a subquery that is planned apart from its outer query. Inner ones come first. */
  void isolate(int from, int to, String cause) {
    isolated.add(new Isolated(from, to, cause));
  }

  /** What keeps the subquery around a position from naming outer columns, such as a clause. */
  public Optional<String> isolationAt(int at) {
    return isolated.stream()
        .filter(subquery -> subquery.from() <= at && at < subquery.to())
        .map(Isolated::cause)
        .findFirst();
  }

  /** Where a node stands, or else the first node inside it whose place is known. */
  public int positionOf(Expression node, int orElse) {
    return node.find(Expression.class).stream()
        .map(positions::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(orElse);
  }

  public SegueException error(int at, String problem) {
    return source.error(at, problem);
  }

  /**
   * Replaces nodes from the root down. The nodes that are rebuilt keep their places.
   *
   * @param replacement gives null for a node whose children are to be looked at instead
   */
  public Expression rewrite(
      Expression node, Function<Expression, @Nullable Expression> replacement) {
    Expression replaced = replacement.apply(node);
    Expression result =
        replaced != null ? replaced : node.mapChildren(child -> rewrite(child, replacement));
    // A qualified column stands where its qualifier does.
    Integer at =
        positions.getOrDefault(
            node, node instanceof Expression.Member member ? positions.get(member.base()) : null);
    if (at != null) {
      positions.putIfAbsent(result, at);
    }
    return result;
  }

  /** A value of a step's property, on the line of a position. */
  public Node attach(Object value, int at) {
    return new Node.Attached(value, source.locate(at));
  }

  public Node attach(List<Located> values, int at) {
    return new Node.Items(
        values.stream().map(value -> attach(value.value(), value.at())).toList(),
        source.locate(at));
  }

  /** A name as a property, which stays text even if it starts with a dollar sign. */
  public Node name(String name, int at) {
    return Node.verbatim(name, source.locate(at));
  }

  public Node.Entries properties(int at) {
    return new Node.Entries(Map.of(), source.locate(at));
  }
}
