package dev.segue.formats.text;

import dev.segue.formats.time.TimeParser;
import dev.segue.spi.text.Ascii;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.type.Primitive;
import org.jspecify.annotations.Nullable;

/**
 * Tells what a value would lose to a type that was inferred from other values. Only a value that
 * inference refuses and a cast takes has a loss. A few comparisons clear an ordinary one.
 */
public final class Losses {
  /** Below this a double keeps whole numbers and cents. */
  private static final double LARGE = 1e13;

  /** Programs print doubles with up to this many digits, too often to check each such number. */
  private static final int PRINTED_DIGITS = 17;

  private static final long LEAST_UNPRINTED = Numbers.powerOfTen(PRINTED_DIGITS);

  private Losses() {}

  /** Whether a double passes without a look at its text, given its digits without the point. */
  public static boolean isOrdinary(double size, long digits) {
    return size < LARGE && digits < LEAST_UNPRINTED;
  }

  /** What the spelling alone shows, as the end of "It would"; null if nothing. */
  static @Nullable String ofSpelling(
      Primitive type, byte[] bytes, int start, int length, TimeParser times) {
    return switch (type) {
      case BIGINT, DOUBLE -> ofNumber(bytes, start, length);
      case BOOLEAN ->
          length < "true".length() && Numbers.parseBoolean(bytes, start, length) != Numbers.INVALID
              ? "become `true` or `false`"
              : null;
      case DATE ->
          times.dateLacksDay(bytes, start, length) ? "gain a day that it does not name" : null;
      case TIMESTAMP ->
          times.losesNanoseconds(bytes, start, length)
              ? "lose its nanoseconds"
              : times.timestampLacksDay(bytes, start, length)
                  ? "gain a day that it does not name"
                  : null;
      default -> null;
    };
  }

  private static @Nullable String ofNumber(byte[] bytes, int start, int length) {
    int end = start + length;
    if (length < 2 || (bytes[start] > '0' && bytes[end - 1] <= '9' && bytes[end - 1] > ' ')) {
      return null;
    }
    int first = Ascii.trimStart(bytes, start, end);
    int last = Ascii.trimEnd(bytes, first, end) - 1;
    if (first >= last) {
      return null;
    }
    int digit = bytes[first] == '-' ? first + 1 : first;
    String loss = null;
    if (bytes[first] == '+') {
      loss = "lose its plus sign";
    } else if (bytes[digit] == '0' && digit < last && Ascii.isDigit(bytes[digit + 1])) {
      loss = "lose its leading zero";
    } else if (bytes[last] > '9') {
      // A cast reads 12F and 12D as Java does.
      loss = "lose its letter";
    }
    return loss != null && Double.isFinite(Numbers.parseDouble(bytes, start, length)) ? loss : null;
  }

  /** Whether the double that some text was parsed to lacks any of its digits. */
  static boolean isRounded(double value, byte[] bytes, int start, int length) {
    double size = Math.abs(value);
    if (size < LARGE
        && (size >= Double.MIN_NORMAL || length < "1e-400".length())
        && (length <= PRINTED_DIGITS || mostDigits(bytes, start, length) <= PRINTED_DIGITS)) {
      return false;
    }
    int first = Ascii.trimStart(bytes, start, start + length);
    int end = Ascii.trimEnd(bytes, first, start + length);
    boolean isWord = Double.isNaN(value) || bytes[end - 1] > '9';
    return !isWord
        && ((size >= LARGE && TypeCandidates.isCode(bytes, first, end - first))
            || !ExactDoubles.holds(bytes, first, end - first));
  }

  /** The significant digits of a number below {@link #LARGE}, or a few more, by its ends alone. */
  private static int mostDigits(byte[] bytes, int start, int length) {
    int end = start + length;
    int first = start;
    boolean hasPassedPoint = false;
    for (; first < end && bytes[first] <= '0'; first++) {
      hasPassedPoint |= bytes[first] == '.';
    }
    int exponent = bytes[end - 4] > '9' ? 4 : bytes[end - 3] > '9' ? 3 : 0;
    return end - first - exponent - (hasPassedPoint ? 0 : 1);
  }
}
