package dev.segue.expressions.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.vector.BytesVector;
import java.util.stream.IntStream;

/**
 * A {@code like} pattern, matched on UTF-8 bytes without backtracking past the latest {@code %}.
 */
final class LikePattern {
  private static final int ANY_TEXT = 256;
  private static final int ANY_CHARACTER = 257;

  /** Bytes, and the two wildcards. */
  private final int[] steps;

  LikePattern(String pattern, char escape) {
    IntStream.Builder parsed = IntStream.builder();
    boolean escaped = false;
    for (int c : pattern.codePoints().toArray()) {
      boolean wild = c == '%' || c == '_';
      if (escaped && !wild && c != escape) {
        throw new SegueException(
            "the escape character in `" + pattern + "` must come before `%`, `_` or itself");
      } else if (!escaped && c == escape) {
        escaped = true;
      } else if (!escaped && wild) {
        parsed.add(c == '%' ? ANY_TEXT : ANY_CHARACTER);
      } else {
        escaped = false;
        for (byte piece : Character.toString(c).getBytes(UTF_8)) {
          parsed.add(piece);
        }
      }
    }
    if (escaped) {
      throw new SegueException("the pattern `" + pattern + "` ends with its escape character");
    }
    steps = parsed.build().toArray();
  }

  boolean matches(BytesVector text, int row) {
    byte[] data = text.data();
    int end = Utf8Ranges.end(text, row);
    int position = text.start(row);
    int step = 0;
    int retryStep = -1;
    int retryPosition = 0;
    while (position < end || step < steps.length) {
      if (step < steps.length && steps[step] == ANY_TEXT) {
        if (++step == steps.length) {
          return true;
        }
        retryStep = step;
        retryPosition = position;
      } else if (position == end) {
        return false;
      } else if (step < steps.length
          && (steps[step] == data[position] || steps[step] == ANY_CHARACTER)) {
        position =
            steps[step++] == ANY_CHARACTER ? Utf8Ranges.skip(data, position, end, 1) : position + 1;
      } else if (retryStep < 0) {
        return false;
      } else {
        retryPosition = Utf8Ranges.skip(data, retryPosition, end, 1);
        position = retryPosition;
        step = retryStep;
      }
    }
    return true;
  }
}
