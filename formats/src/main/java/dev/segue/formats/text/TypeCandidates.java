package dev.segue.formats.text;

import dev.segue.formats.time.TimeParser;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.type.Primitive;
import java.util.List;

/**
 * The types that fit every value of a column so far. A value is described by a set of these bits;
 * text fits them all.
 */
public final class TypeCandidates {
  public static final int TEXT = 0;
  public static final int WHOLE = 1 << 2;
  public static final int DOUBLE = 1 << 3;
  public static final int BOOLEAN = 1 << 4;

  private static final int DATE = 1;
  private static final int TIMESTAMP = 1 << 1;
  private static final int UNSEEN = -1;
  private static final List<Primitive> BY_BIT =
      List.of(
          Primitive.DATE,
          Primitive.TIMESTAMP,
          Primitive.BIGINT,
          Primitive.DOUBLE,
          Primitive.BOOLEAN);

  private int candidates = UNSEEN;

  /** Keeps the types that also fit one more value. */
  public void retain(int fitting) {
    candidates &= fitting;
  }

  /**
   * The types that keep every digit of a number in its plain spelling, of those that are still in
   * question.
   */
  public int fittingNumbers(byte[] bytes, int start, int length) {
    return ((candidates & WHOLE) != 0 && Numbers.isLong(bytes, start, length) ? WHOLE : 0)
        | ((candidates & DOUBLE) != 0
                && !isCode(bytes, start, length)
                && ExactDoubles.holds(bytes, start, length)
            ? DOUBLE
            : 0);
  }

  /** More digits than a bigint has, and nothing else. */
  static boolean isCode(byte[] bytes, int start, int length) {
    int position = start + 1;
    while (position < start + length && bytes[position] >= '0' && bytes[position] <= '9') {
      position++;
    }
    return position == start + length && !Numbers.isLong(bytes, start, length);
  }

  /** The time types that fit some text, of those that are still in question. */
  public int fittingTimes(byte[] bytes, int start, int length, TimeParser times) {
    return ((candidates & DATE) != 0 && times.suggestsDate(bytes, start, length) ? DATE : 0)
        | ((candidates & TIMESTAMP) != 0 && times.suggestsTimestamp(bytes, start, length)
            ? TIMESTAMP
            : 0);
  }

  /** Whether no value has been seen. */
  public boolean isUnseen() {
    return candidates == UNSEEN;
  }

  /** Whether no further value can change the type. */
  public boolean isText() {
    return candidates == TEXT;
  }

  /** The narrowest type that is left. A column without values is text. */
  public Primitive type() {
    return isUnseen() || isText()
        ? Primitive.STRING
        : BY_BIT.get(Integer.numberOfTrailingZeros(candidates));
  }
}
