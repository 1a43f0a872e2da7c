package dev.segue.spi.expression;

import java.io.Serializable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rows around the current one that a function takes in, as in {@code rows between 2 preceding
 * and current row}.
 *
 * @param range whether its bounds are values of the order, and not numbers of rows
 */
public record Frame(boolean range, Bound start, Bound end) implements Serializable {
  /** Where a bound lies, seen from the current row. */
  public enum Side {
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING
  }

  /**
   * One end of a frame.
   *
   * @param offset null for the current row, and for {@code unbounded}
   */
  public record Bound(Side side, @Nullable Expression offset) implements Serializable {
    public static final Bound CURRENT_ROW = new Bound(Side.CURRENT_ROW, null);

    private Bound mapOffset(UnaryOperator<Expression> change) {
      return offset == null ? this : new Bound(side, change.apply(offset));
    }

    @Override
    public String toString() {
      return side == Side.CURRENT_ROW
          ? "current row"
          : (offset == null ? "unbounded" : ExpressionPrinter.print(offset))
              + (side == Side.PRECEDING ? " preceding" : " following");
    }
  }

  Frame mapOffsets(UnaryOperator<Expression> change) {
    return new Frame(range, start.mapOffset(change), end.mapOffset(change));
  }

  @Override
  public String toString() {
    return (range ? "range" : "rows") + " between " + start + " and " + end;
  }
}
