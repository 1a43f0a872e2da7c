package dev.segue.api;

import dev.segue.spi.expression.Expression;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes SQL's lambdas of Java's. */
final class Lambdas {
  private Lambdas() {}

  static Column of(UnaryOperator<Column> body) {
    return of(1, given -> body.apply(given.get(0)));
  }

  static Column of(BinaryOperator<Column> body) {
    return of(2, given -> body.apply(given.get(0), given.get(1)));
  }

  static Column of(TernaryOperator<Column> body) {
    return of(3, given -> body.apply(given.get(0), given.get(1), given.get(2)));
  }

  /**
   * The parameters are named once the body is known, so that they hide nothing in it, and are the
   * same in each run.
   */
  private static Column of(int count, Function<List<Column>, Column> body) {
    List<Column> unnamed =
        Stream.generate(() -> new Column(new Expression.Parameter(""))).limit(count).toList();
    Expression value = body.apply(unnamed).value();
    Set<String> taken = new HashSet<>();
    value
        .find(Expression.ColumnReference.class)
        .forEach(column -> taken.add(column.name().toLowerCase(Locale.ROOT)));
    value.find(Expression.Lambda.class).forEach(inner -> taken.addAll(inner.parameters()));
    List<String> names =
        IntStream.iterate(1, n -> n + 1)
            .mapToObj(n -> "x_" + n)
            .filter(name -> !taken.contains(name))
            .limit(count)
            .toList();
    IdentityHashMap<Expression, Expression> named = new IdentityHashMap<>();
    for (int i = 0; i < count; i++) {
      named.put(unnamed.get(i).expression(), new Expression.Parameter(names.get(i)));
    }
    return new Column(
        new Expression.Lambda(names, value.transform(node -> named.getOrDefault(node, node))));
  }
}
