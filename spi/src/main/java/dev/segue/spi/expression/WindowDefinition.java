package dev.segue.spi.expression;

import java.io.Serializable;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What stands in the parentheses after {@code over}.
 *
 * @param orderBy values, each of which may be an {@link Expression.Ordering}
 * @param frame null if none is written
 */
public record WindowDefinition(
    List<Expression> partitionBy, List<Expression> orderBy, @Nullable Frame frame)
    implements Serializable {
  WindowDefinition mapExpressions(UnaryOperator<Expression> change) {
    return new WindowDefinition(
        partitionBy.stream().map(change).toList(),
        orderBy.stream().map(change).toList(),
        frame == null ? null : frame.mapOffsets(change));
  }

  @Override
  public String toString() {
    StringJoiner clauses = new StringJoiner(" ", "(", ")");
    if (!partitionBy.isEmpty()) {
      clauses.add("partition by " + print(partitionBy));
    }
    if (!orderBy.isEmpty()) {
      clauses.add("order by " + print(orderBy));
    }
    if (frame != null) {
      clauses.add(frame.toString());
    }
    return clauses.toString();
  }

  private static String print(List<Expression> items) {
    return items.stream().map(ExpressionPrinter::print).collect(Collectors.joining(", "));
  }
}
