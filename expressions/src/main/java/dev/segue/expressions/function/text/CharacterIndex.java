package dev.segue.expressions.function.text;

import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Slices;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds characters by their number. It goes only once through a long text that comes again, as it
 * does for each element of a lambda, whether in one call or in many.
 */
final class CharacterIndex {
  /** The characters from one mark to the next. */
  private static final int STRIDE = 32;

  /** Going through fewer characters than this costs less than remembering them. */
  private static final int FEW = 4 * STRIDE;

  private static final class Marks {
    private int[] positions = new int[8];
    private int count = 1;

    /** The text's characters, or -1 until they are counted. */
    private int length = -1;
  }

  private @Nullable Slices dictionary;
  private Map<Integer, Marks> byEntry = new HashMap<>();

  int length(BytesVector text, int row) {
    Marks marks = text.length(row) < FEW ? null : marksOf(text, row);
    if (marks == null) {
      return Substrings.length(text, row);
    } else if (marks.length < 0) {
      marks.length = Substrings.length(text, row);
    }
    return marks.length;
  }

  /** Where a row's text goes on after some characters, or its end. */
  int after(BytesVector text, int row, long characters) {
    int end = Utf8Ranges.end(text, row);
    if (characters >= text.length(row)) {
      return end;
    }
    Marks marks = characters < FEW ? null : marksOf(text, row);
    if (marks == null) {
      return Utf8Ranges.skip(text.data(), text.start(row), end, characters);
    }
    int mark = (int) (characters / STRIDE);
    if (mark >= marks.positions.length) {
      marks.positions = Arrays.copyOf(marks.positions, 2 * mark);
    }
    int[] positions = marks.positions;
    positions[0] = text.start(row);
    for (; marks.count <= mark; marks.count++) {
      positions[marks.count] =
          Utf8Ranges.skip(text.data(), positions[marks.count - 1], end, STRIDE);
    }
    return Utf8Ranges.skip(text.data(), positions[mark], end, characters % STRIDE);
  }

  /** Null if the rows are not picked from a dictionary, as repeated ones are. */
  private @Nullable Marks marksOf(BytesVector text, int row) {
    int[] ids = text.ids();
    if (ids == null) {
      return null;
    }
    if (dictionary != text.slices()) {
      dictionary = text.slices();
      byEntry = new HashMap<>();
    }
    return byEntry.computeIfAbsent(ids[row], unused -> new Marks());
  }
}
