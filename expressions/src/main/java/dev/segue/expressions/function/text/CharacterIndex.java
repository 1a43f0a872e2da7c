package dev.segue.expressions.function.text;

import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.spi.vector.BytesVector;
import java.util.Arrays;

/**
 * Finds characters by their number. Neighbouring rows that share one text, as a lambda's elements
 * do, go through it only once.
 */
final class CharacterIndex {
  /** The characters from one mark to the next. */
  private static final int STRIDE = 32;

  private final BytesVector text;
  private int start = -1;
  private int end;

  /** The current text's characters, or -1 until they are counted. */
  private int length;

  private int[] marks = new int[4];
  private int markCount;

  CharacterIndex(BytesVector text) {
    this.text = text;
  }

  int length(int row) {
    moveTo(row);
    if (length < 0) {
      length = Utf8Ranges.countCodePoints(text.data(), start, end);
    }
    return length;
  }

  /** Where a row's text goes on after some characters, or its end. */
  int after(int row, long characters) {
    if (characters >= text.length(row)) {
      return Utf8Ranges.end(text, row);
    } else if (characters < STRIDE) {
      return Utf8Ranges.skip(text.data(), text.start(row), Utf8Ranges.end(text, row), characters);
    }
    moveTo(row);
    int mark = (int) (characters / STRIDE);
    if (mark >= marks.length) {
      marks = Arrays.copyOf(marks, 2 * mark);
    }
    for (; markCount <= mark; markCount++) {
      marks[markCount] = Utf8Ranges.skip(text.data(), marks[markCount - 1], end, STRIDE);
    }
    return Utf8Ranges.skip(text.data(), marks[mark], end, characters % STRIDE);
  }

  private void moveTo(int row) {
    if (start != text.start(row) || end != Utf8Ranges.end(text, row)) {
      start = text.start(row);
      end = Utf8Ranges.end(text, row);
      length = -1;
      marks[0] = start;
      markCount = 1;
    }
  }
}
