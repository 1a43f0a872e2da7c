package dev.segue.spi.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads what follows {@code over}, and the sort orders that also stand elsewhere. */
final class WindowParser {
  private final Tokens tokens;
  private final Supplier<Expression> expressions;

  WindowParser(Tokens tokens, Supplier<Expression> expressions) {
    this.tokens = tokens;
    this.expressions = expressions;
  }

  /** A window, from after its opening parenthesis. */
  WindowDefinition window() {
    List<Expression> partitionBy = tokens.accept("partition", "by") ? list(expressions) : List.of();
    List<Expression> orderBy =
        tokens.accept("order", "by") ? list(() -> ordered(expressions.get())) : List.of();
    Frame frame = tokens.peek().is("rows") || tokens.peek().is("range") ? frame() : null;
    tokens.expect(")");
    return new WindowDefinition(partitionBy, orderBy, frame);
  }

  /** A value with the sort order that comes next; the value itself if none does. */
  Expression ordered(Expression value) {
    boolean descending = tokens.accept("desc");
    boolean directed = descending || tokens.accept("asc");
    if (tokens.accept("nulls", "first")) {
      return new Expression.Ordering(value, descending, true);
    } else if (tokens.accept("nulls", "last")) {
      return new Expression.Ordering(value, descending, false);
    }
    return directed ? new Expression.Ordering(value, descending, !descending) : value;
  }

  private List<Expression> list(Supplier<Expression> item) {
    List<Expression> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (tokens.accept(","));
    return List.copyOf(items);
  }

  private Frame frame() {
    boolean range = tokens.next().is("range");
    if (!tokens.accept("between")) {
      return new Frame(range, bound(), Frame.Bound.CURRENT_ROW);
    }
    Frame.Bound start = bound();
    tokens.expect("and");
    return new Frame(range, start, bound());
  }

  private Frame.Bound bound() {
    if (tokens.accept("current", "row")) {
      return Frame.Bound.CURRENT_ROW;
    }
    Expression offset = tokens.accept("unbounded") ? null : expressions.get();
    if (tokens.accept("preceding")) {
      return new Frame.Bound(Frame.Side.PRECEDING, offset);
    } else if (tokens.accept("following")) {
      return new Frame.Bound(Frame.Side.FOLLOWING, offset);
    }
    throw tokens.expected("`preceding`");
  }
}
