package dev.segue.operators.join;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.state.KeyValueStore;
import java.util.List;

/**
 * A limit that a row of one side sets on the time of its matches: the sum of some of its values and
 * a constant, in microseconds. The limit itself is included.
 *
 * @param isUpper whether matches are at or before it, and not at or after it
 * @param linger how far the watermark must pass an upper limit before the row is evicted
 */
record Bound(List<Term> terms, long offset, boolean isUpper, long linger) {
  /** A timestamp or an interval over the row's own columns, which is added or subtracted. */
  record Term(Expression value, boolean isAdded) {
    Term negated() {
      return new Term(value, !isAdded);
    }
  }

  /** Adds without wrapping around, and stays short of the expiry that means never. */
  static long plus(long a, long b) {
    long sum = a + b;
    boolean overflows = ((a ^ sum) & (b ^ sum)) < 0;
    return Math.min(
        KeyValueStore.FINISH, overflows ? (a < 0 ? Long.MIN_VALUE : Long.MAX_VALUE) : sum);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(isUpper ? "to" : "from");
    for (Term term : terms) {
      text.append(term.isAdded() ? " +" : " -").append(ExpressionPrinter.print(term.value()));
    }
    return offset == 0 ? text.toString() : text + (offset > 0 ? " +" : " ") + offset + "us";
  }
}
