package dev.segue.operators.join;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.cast.Coercion;
import dev.segue.spi.expression.Conjunctions;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a pair of rows must meet: equal keys, and every one of some other conjuncts.
 *
 * @param conjuncts over the {@link PairColumns}
 */
record JoinCondition(List<Key> keys, List<Expression> conjuncts) {
  /**
   * A value that is equal on both sides, over each side's own columns.
   *
   * @param matchesNull whether null equals null, as with {@code <=>}
   */
  record Key(Expression left, Expression right, DataType type, boolean matchesNull) {
    Expression of(Side side) {
      return side == Side.LEFT ? left : right;
    }

    /** A side's value in the type that both share. */
    Expression comparable(Side side) {
      return new Expression.Cast(of(side), type, false);
    }
  }

  /**
   * Splits a condition.
   *
   * @param isStable whether a conjunct means the same in every batch, as a key must
   */
  static JoinCondition of(
      @Nullable Expression written,
      PairColumns columns,
      Environment environment,
      Predicate<Expression> isStable) {
    List<Key> keys = new ArrayList<>();
    for (PairColumns.SharedKey key : columns.keys()) {
      keys.add(
          new Key(
              columns.reference(Side.LEFT, key.left()),
              columns.reference(Side.RIGHT, key.right()),
              key.type(),
              false));
    }
    List<Expression> rest = new ArrayList<>();
    if (written != null) {
      ExpressionCompiler compiler = new ExpressionCompiler(columns.schema(), environment);
      Expression condition = columns.resolve(written);
      compiler.compileCondition(condition);
      Conjunctions.partsOf(condition).stream()
          .flatMap(JoinCondition::comparisonsOf)
          .forEach(
              conjunct ->
                  keyOf(conjunct, columns, compiler)
                      .filter(key -> isStable.test(conjunct))
                      .ifPresentOrElse(
                          key -> {
                            keys.add(key);
                            rest.addAll(boundsOf(conjunct, key));
                          },
                          () -> rest.add(conjunct)));
    }
    return new JoinCondition(keys.stream().distinct().toList(), List.copyOf(rest));
  }

  /** Says which columns of each input it reads. */
  void addReads(Lineage.Builder lineage, PairColumns columns) {
    for (Side side : Side.values()) {
      lineage.reads(side.input(), keys.stream().map(key -> key.of(side)).toList());
      for (Expression conjunct : conjuncts) {
        lineage.reads(
            side.input(),
            columns.columnsOf(conjunct, side).stream()
                .mapToObj(column -> columns.reference(side, column))
                .toList());
      }
    }
  }

  /** A {@code between} is two comparisons. */
  private static Stream<Expression> comparisonsOf(Expression condition) {
    if (condition instanceof Expression.Call call && call.name().equals("between")) {
      List<Expression> operands = call.arguments();
      return Stream.of(
          new Expression.Call(">=", operands.get(0), operands.get(1)),
          new Expression.Call("<=", operands.get(0), operands.get(2)));
    }
    return Stream.of(condition);
  }

  /** A key that shifts a time hides it, so two comparisons state the bounds that it sets. */
  private static List<Expression> boundsOf(Expression equality, Key key) {
    boolean shiftsTime =
        key.type().isTimestamp()
            && Stream.of(key.left(), key.right())
                .anyMatch(
                    value ->
                        value instanceof Expression.Call call
                            && Set.of("+", "-").contains(call.name()));
    if (!shiftsTime || key.matchesNull()) {
      return List.of();
    }
    Expression first = equality.children().get(0);
    Expression second = equality.children().get(1);
    return List.of(
        new Expression.Call(">=", first, second), new Expression.Call("<=", first, second));
  }

  private static Optional<Key> keyOf(
      Expression conjunct, PairColumns columns, ExpressionCompiler compiler) {
    if (!(conjunct instanceof Expression.Call call) || !Set.of("=", "<=>").contains(call.name())) {
      return Optional.empty();
    }
    int first = columns.sidesOf(call.arguments().get(0)).contains(Side.LEFT) ? 0 : 1;
    Expression left = call.arguments().get(first);
    Expression right = call.arguments().get(1 - first);
    if (!columns.sidesOf(left).equals(Set.of(Side.LEFT))
        || !columns.sidesOf(right).equals(Set.of(Side.RIGHT))) {
      return Optional.empty();
    }
    return Coercion.common(compiler.compile(left).type(), compiler.compile(right).type())
        .map(
            type ->
                new Key(
                    columns.over(Side.LEFT, left),
                    columns.over(Side.RIGHT, right),
                    type,
                    call.name().equals("<=>")));
  }
}
