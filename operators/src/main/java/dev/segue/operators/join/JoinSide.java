package dev.segue.operators.join;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/**
 * What the plan of a stream join knows of one side.
 *
 * @param filters the conjuncts that read only this side, over its own columns
 * @param time the bounds that the other side's rows set on this side's time
 * @param reach the bounds that this side's rows set on the other side's time
 * @param used the columns that reach a later step
 */
record JoinSide(
    Side side,
    StreamType input,
    List<JoinCondition.Key> keys,
    List<Expression> filters,
    TimeBounds time,
    TimeBounds reach,
    BitSet used) {
  /** Whether the watermark evicts its rows. */
  boolean expires() {
    return reach.evicts();
  }

  /** The event time by which its rows can be late. */
  OptionalInt lateBy() {
    return time.isEventTime()
        ? OptionalInt.of(time.column())
        : input.eventTimes().stream().mapToInt(column -> column).min();
  }

  /**
   * Its event times that later steps read. The watermark after the join must wait for those of its
   * stored rows.
   */
  List<Integer> heldColumns() {
    return input.eventTimes().stream().filter(used::get).sorted().toList();
  }

  /**
   * How far those can be behind the join's watermark, in microseconds; empty if that depends on the
   * rows.
   */
  OptionalLong holdBack() {
    if (heldColumns().isEmpty()) {
      return OptionalLong.of(0);
    } else if (!expires() || heldColumns().size() > 1) {
      return OptionalLong.empty();
    }
    return reach.bounds().stream()
        .filter(
            bound ->
                bound.isUpper() && bound.terms().size() == 1 && isHeldTime(bound.terms().get(0)))
        .mapToLong(bound -> Math.max(0, Bound.plus(bound.offset(), bound.linger())))
        .min();
  }

  /** A check for null on each key in which a null matches nothing. */
  List<Expression> keyChecks() {
    return keys.stream()
        .filter(key -> !key.matchesNull())
        .<Expression>map(key -> new Expression.Call("isnotnull", key.of(side)))
        .toList();
  }

  /** Its event time as a condition would name it, or a stand-in for one. */
  String describeTime() {
    int column = lateBy().orElse(-1);
    return column < 0
        ? side + "_time"
        : input.schema().name(column).replace(StreamType.FIELD_TIME, "")
            + (input.schema().type(column) instanceof StructType ? ".end" : "");
  }

  /** What its stored keys and expiries depend on. */
  @Override
  public String toString() {
    return keys.stream()
            .map(key -> ExpressionPrinter.print(key.of(side)))
            .collect(Collectors.joining(", ", "keys (", ")"))
        + (time.column() < 0 ? "" : " at " + input.schema().name(time.column()))
        + reach.bounds().stream().map(bound -> " " + bound).sorted().collect(Collectors.joining());
  }

  private boolean isHeldTime(Bound.Term term) {
    Expression value =
        term.value() instanceof Expression.Cast cast && cast.type().isTimestamp()
            ? cast.value()
            : term.value();
    // A window's start is before its end, so a bound that follows either is no later than one that
    // follows the end.
    return term.isAdded()
        && TimeBounds.Part.of(value, input.schema(), heldColumns().get(0)) != TimeBounds.Part.NONE;
  }
}
