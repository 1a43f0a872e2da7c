package dev.segue.formats.line;

import dev.segue.formats.text.BadRecord;
import dev.segue.formats.text.RowDecoder;
import dev.segue.formats.text.TextEncoding;
import dev.segue.formats.text.TextInput;
import dev.segue.formats.text.TextRecords;
import dev.segue.formats.text.Utf8;
import dev.segue.formats.text.WordSearch;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.error.Limits;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a file's lines, and gathers them. A record ends before its line break, which a file that
 * grows may only get later.
 */
final class Lines implements TextRecords, RowDecoder {
  private final TextInput input;
  private final StructType columns;
  private final BytesBuilder lines = new BytesBuilder(Primitive.STRING, Batch.ROWS);

  private boolean isBeforeBreak;

  Lines(TextInput input, StructType columns) {
    this.input = input;

    this.columns = columns;
  }

  @Override
  public void resumed() {
    isBeforeBreak = input.cursor().records() > 0;
  }

  @Override
  public boolean hasNext() throws IOException {
    if (isBeforeBreak && isBreak(input.peek(0))) {
      input.skip(input.peek(0) == '\r' && input.peek(1) == '\n' ? 2 : 1);
      isBeforeBreak = false;
    }
    return input.peek(0) >= 0;
  }

  @Override
  public boolean isBetweenRecords() throws IOException {
    return !isBeforeBreak || input.peek(0) < 0 || isBreak(input.peek(0));
  }

  @Override
  public @Nullable BadRecord take() throws IOException {
    int length = lineLength();
    isBeforeBreak = true;
    if (length > Limits.TEXT_RECORD_BYTES) {
      BadRecord bad =
          input.takeBadRecord(length, "the line passes " + TextInput.RECORD_LIMIT + ".");
      input.skipToLineEnd();
      input.moveCursor();
      return bad;
    }
    byte[] bytes = input.bytes();
    int start = input.position();
    if (!Utf8.isValid(bytes, start, start + length)) {
      return input.takeBadRecord(
          length, "the line is not valid in the file's encoding. " + TextEncoding.ADVICE);
    }
    lines.append(bytes, start, length);
    input.takeSingleLineRecord(length);
    return null;
  }

  /** The length of the line at the input's position, or of as much of it as the window can hold. */
  private int lineLength() throws IOException {
    int length = 0;
    for (int next = input.peek(0); next >= 0 && !isBreak(next); next = input.peek(length)) {
      length = nextControl(input.position() + length + 1) - input.position();
    }
    return length;
  }

  /** The index of the next control character, or of one of the window's last few bytes. */
  private int nextControl(int from) {
    byte[] bytes = input.bytes();
    int index = from;
    for (int last = input.limit() - Long.BYTES; index <= last; index += Long.BYTES) {
      long marks = WordSearch.lessThan(LittleEndian.readLong(bytes, index), ' ');
      if (marks != 0) {
        return index + WordSearch.first(marks);
      }
    }
    return index;
  }

  @Override
  public int size() {
    return lines.size();
  }

  /** Further columns are null, unless folders fill them. */
  @Override
  public Batch flush() {
    int size = size();
    List<Vector> vectors = new ArrayList<>(List.of(lines.build()));
    for (int column = 1; column < columns.size(); column++) {
      vectors.add(Vectors.constant(columns.type(column), null, size));
    }
    return new Batch(vectors, size);
  }

  @Override
  public List<String> takeUnknownFields() {
    return List.of();
  }

  private static boolean isBreak(int next) {
    return next == '\n' || next == '\r';
  }
}
