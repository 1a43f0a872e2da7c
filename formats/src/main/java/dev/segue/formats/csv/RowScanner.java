package dev.segue.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.text.TextInput;
import dev.segue.formats.text.Utf8;
import dev.segue.formats.text.WordSearch;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.error.Limits;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds where the next row ends, and splits it. A parser library gives no byte offsets and cannot
 * go on after a stray quote, and resuming and rejecting need both; so rows are framed here. A row
 * without quotes is cut where it lies, and the others go to {@link QuotedRowSplitter}.
 */
final class RowScanner {
  private enum Outcome {
    PLAIN,
    QUOTED,
    CUT_OFF,
    UNCLOSED,
    STRAY_TEXT
  }

  /** How a quote is written inside a quoted field. Spark writes a backslash before it. */
  private enum Escape {
    DOUBLED,
    BACKSLASH
  }

  private final TextInput input;
  private final byte[] separator;
  private final CsvRow row = new CsvRow();
  private final ByteWriter repaired = new ByteWriter(0);
  private final ByteWriter doubled = new ByteWriter(0);
  private @Nullable QuotedRowSplitter splitter;
  private int length;
  private boolean plain;
  private boolean unclosed;

  RowScanner(TextInput input, String separator) {
    this.input = input;
    this.separator = separator.getBytes(UTF_8);
  }

  CsvRow row() {
    return row;
  }

  /**
   * The bytes of the last row, without its line break. A row with a misplaced quote ends with its
   * first line.
   */
  int length() {
    return length;
  }

  /** Whether the last row has an open quote that its writer may yet close. */
  boolean isUnfinished() {
    return unclosed && input.endsForNow();
  }

  boolean mayHaveLineBreaks() {
    return !plain;
  }

  /** Passes over line breaks, and says whether anything follows. */
  boolean skipLineBreaks() throws IOException {
    int next = input.peek(0);
    for (; next == '\n' || next == '\r'; next = input.peek(0)) {
      input.skip(1);
    }
    return next >= 0;
  }

  /**
   * Splits the next row, and leaves it unread in the input.
   *
   * @return null, or else what is wrong with the row
   */
  @Nullable String scan() throws IOException {
    Escape escape = Escape.DOUBLED;
    Outcome outcome = frame(escape);
    if (outcome == Outcome.STRAY_TEXT || (outcome == Outcome.UNCLOSED && !input.endsForNow())) {
      Outcome other = frame(Escape.BACKSLASH);
      if (other == Outcome.QUOTED || (other == Outcome.UNCLOSED && input.endsForNow())) {
        escape = Escape.BACKSLASH;
        outcome = other;
      }
    }
    plain = outcome == Outcome.PLAIN;
    unclosed = outcome == Outcome.UNCLOSED;
    if (plain || outcome == Outcome.QUOTED) {
      return split(escape);
    }
    length = 0;
    for (int next = input.peek(0);
        next >= 0 && next != '\n' && next != '\r';
        next = input.peek(length)) {
      length++;
    }
    if (length > Limits.TEXT_RECORD_BYTES) {
      return "the row passes " + TextInput.RECORD_LIMIT + ".";
    }
    return switch (outcome) {
      case CUT_OFF -> "a quote is not closed within " + TextInput.RECORD_LIMIT + ".";
      case UNCLOSED -> "a quote opens a field and is never closed.";
      default ->
          "a quote is not closed, or text follows a closing quote. Inside a quoted field, write a quote twice.";
    };
  }

  private Outcome frame(Escape escape) throws IOException {
    while (true) {
      Outcome outcome = cutPlain(input.bytes(), input.position(), input.limit());
      if (outcome == Outcome.QUOTED) {
        outcome = frameQuoted(input.bytes(), input.position(), input.limit(), escape);
      }
      if (outcome != Outcome.CUT_OFF || (!input.fill() && !input.isExhausted())) {
        return outcome;
      }
    }
  }

  private Outcome cutPlain(byte[] bytes, int start, int limit) {
    row.clear();
    row.pointInto(bytes);
    int fieldStart = start;
    int position = nextSpecial(bytes, start, limit);
    while (position < limit && !isLineBreak(bytes[position])) {
      if (bytes[position] == '"') {
        return Outcome.QUOTED;
      }
      if (isSeparator(bytes, position, limit)) {
        row.add(fieldStart, position);
        fieldStart = position + separator.length;
      }
      position = nextSpecial(bytes, Math.max(fieldStart, position + 1), limit);
    }
    row.add(fieldStart, position);
    length = position - start;
    return position == limit && !input.isExhausted() ? Outcome.CUT_OFF : Outcome.PLAIN;
  }

  /** The next quote, line break, or first byte of the separator. */
  private int nextSpecial(byte[] bytes, int from, int limit) {
    int first = separator[0] & 0xff;
    int position = from;
    for (; position <= limit - Long.BYTES; position += Long.BYTES) {
      long word = LittleEndian.readLong(bytes, position);
      long marks =
          WordSearch.equalTo(word, first)
              | WordSearch.equalTo(word, '"')
              | WordSearch.equalTo(word, '\n')
              | WordSearch.equalTo(word, '\r');
      if (marks != 0) {
        return position + WordSearch.first(marks);
      }
    }
    while (position < limit
        && bytes[position] != separator[0]
        && bytes[position] != '"'
        && !isLineBreak(bytes[position])) {
      position++;
    }
    return position;
  }

  /**
   * A quote opens a field only at the field's start, spaces aside; elsewhere it is text, as in
   * {@code 5" nail}.
   */
  private Outcome frameQuoted(byte[] bytes, int start, int limit, Escape escape) {
    boolean atFieldStart = true;
    boolean closed = false;
    int position = start;
    while (position < limit && !isLineBreak(bytes[position])) {
      if (isSeparator(bytes, position, limit)) {
        position += separator.length;
        atFieldStart = true;
        closed = false;
      } else if (CsvRow.isSpace(bytes[position])) {
        position++;
      } else if (closed) {
        return limit - position < separator.length && !input.isExhausted()
            ? Outcome.CUT_OFF
            : Outcome.STRAY_TEXT;
      } else if (atFieldStart && bytes[position] == '"') {
        position = closingQuote(bytes, position + 1, limit, escape) + 1;
        closed = true;
      } else {
        atFieldStart = false;
        position++;
      }
    }
    length = position - start;
    if (position >= limit && !input.isExhausted()) {
      return Outcome.CUT_OFF;
    }
    return position > limit ? Outcome.UNCLOSED : Outcome.QUOTED;
  }

  /** The limit itself, or one past it, if there is none. */
  private static int closingQuote(byte[] bytes, int from, int limit, Escape escape) {
    int position = from;
    while (position < limit) {
      if (bytes[position] == '"' && (position + 1 == limit || bytes[position + 1] != '"')) {
        break;
      }
      position +=
          bytes[position] == '"' || (escape == Escape.BACKSLASH && bytes[position] == '\\') ? 2 : 1;
    }
    return position;
  }

  private @Nullable String split(Escape escape) {
    byte[] bytes = input.bytes();
    int start = input.position();
    int end = start + length;
    boolean valid = Utf8.isValid(bytes, start, end);
    if (!valid) {
      repaired.resize(0);
      if (!input.invalidText().repair(bytes, start, end, repaired)) {
        return "the row has bytes that are not valid in the file's encoding. Correct them, or set `encoding`.";
      }
      bytes = repaired.array();
      start = 0;
      end = repaired.size();
    }
    if (escape == Escape.BACKSLASH) {
      splitQuoted(withDoubledQuotes(bytes, start, end), 0, doubled.size());
    } else if (!plain || !valid) {
      splitQuoted(bytes, start, end);
    }
    return row.size() > CsvRow.MOST_FIELDS
        ? "the row passes the limit of " + CsvRow.MOST_FIELDS + " fields."
        : null;
  }

  private void splitQuoted(byte[] bytes, int start, int end) {
    if (splitter == null) {
      splitter = new QuotedRowSplitter(separator, row);
    }
    splitter.split(bytes, start, end);
  }

  /** Respells the backslash escapes of quoted fields. */
  private byte[] withDoubledQuotes(byte[] bytes, int start, int end) {
    doubled.resize(0);
    boolean atFieldStart = true;
    int position = start;
    while (position < end) {
      int next = position + 1;
      if (isSeparator(bytes, position, end)) {
        next = position + separator.length;
        atFieldStart = true;
      } else if (atFieldStart && bytes[position] == '"') {
        position = respellField(bytes, position, closingQuote(bytes, next, end, Escape.BACKSLASH));
        next = position + 1;
      } else {
        atFieldStart &= CsvRow.isSpace(bytes[position]);
      }
      doubled.write(bytes, position, next - position);
      position = next;
    }
    return doubled.array();
  }

  private int respellField(byte[] bytes, int opening, int closing) {
    int position = opening;
    while (position < closing) {
      boolean escaped =
          bytes[position] == '\\' && (bytes[position + 1] == '"' || bytes[position + 1] == '\\');
      if (escaped && bytes[position + 1] == '"') {
        doubled.writeByte('"');
      }
      position += escaped ? 1 : 0;
      doubled.writeByte(bytes[position++]);
    }
    return closing;
  }

  private boolean isSeparator(byte[] bytes, int position, int limit) {
    return bytes[position] == separator[0]
        && (separator.length == 1
            || Arrays.equals(
                bytes,
                position,
                Math.min(limit, position + separator.length),
                separator,
                0,
                separator.length));
  }

  private static boolean isLineBreak(byte character) {
    return character == '\n' || character == '\r';
  }
}
