package dev.segue.formats.csv;

import static dev.segue.formats.text.TextInput.isLineBreak;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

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
 * Finds where the next row ends, and its fields, in one pass over the bytes. Only a row with an
 * escape or a doubled quote is copied.
 *
 * <p>A parser library gives no byte offsets and cannot go on after a stray quote, and resuming and
 * rejecting need both. In {@code CsvBenchmark} a quoted row takes 295 ns of CPU time, and 380 ns
 * with FastCSV, which does neither.
 */
final class RowScanner {
  private enum Outcome {
    WHOLE,
    /** It runs over the window's edge. */
    CUT_OFF,
    UNCLOSED,
    STRAY_TEXT
  }

  private final TextInput input;
  private final byte[] separator;
  private final byte[] comment;
  private final int quote;
  private final int escape;

  /** Whether a row that makes no other sense may have Spark's backslash before its inner quotes. */
  private final boolean triesBackslash;

  private final CsvRow row = new CsvRow();
  private final ByteWriter unescaped = new ByteWriter(0);
  private int length;
  private boolean hasEscapes;
  private boolean mayHaveLineBreaks;
  private boolean unclosed;

  RowScanner(TextInput input, String separator, CsvDialect dialect) {
    this.input = input;
    this.separator = separator.getBytes(UTF_8);
    comment = requireNonNullElse(dialect.comment(), "").getBytes(UTF_8);
    quote = dialect.quoteByte();
    escape = dialect.escapeByte();
    triesBackslash = dialect.escape() == null && quote != '\\';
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

  /**
   * Whether the last row has an open quote, or an escaped line break, after which its writer may
   * yet go on.
   */
  boolean isUnfinished() {
    return unclosed && input.endsForNow();
  }

  boolean mayHaveLineBreaks() {
    return mayHaveLineBreaks;
  }

  /** Whether the last row is valid in the file's encoding. */
  boolean isValidText() {
    return Utf8.isValid(input.bytes(), input.position(), input.position() + length);
  }

  /** Passes over line breaks and comments, and says whether anything follows. */
  boolean skipToRow() throws IOException {
    for (int next = input.peek(0); next >= 0; next = input.peek(0)) {
      if (next == '\n' || next == '\r') {
        input.skip(1);
      } else if (comment.length > 0 && isAtComment()) {
        input.skipToLineEnd();
      } else {
        return true;
      }
    }
    return false;
  }

  /**
   * Splits the next row, and leaves it unread in the input.
   *
   * @return null, or else what is wrong with the row
   */
  @Nullable String scan() throws IOException {
    int escapeInQuotes = escape;
    Outcome outcome = frame(escapeInQuotes);
    if (triesBackslash
        && (outcome == Outcome.STRAY_TEXT
            || (outcome == Outcome.UNCLOSED && !input.endsForNow()))) {
      escapeInQuotes = '\\';
      Outcome other = frame(escapeInQuotes);
      outcome =
          other == Outcome.WHOLE || (other == Outcome.UNCLOSED && input.endsForNow())
              ? other
              : outcome;
    }
    unclosed = outcome == Outcome.UNCLOSED;
    if (outcome != Outcome.WHOLE) {
      return explain(outcome);
    } else if (row.size() > CsvRow.MOST_FIELDS) {
      return "the row passes the limit of " + CsvRow.MOST_FIELDS + " fields.";
    } else if (hasEscapes) {
      unescape(escapeInQuotes);
    }
    return null;
  }

  private boolean isAtComment() throws IOException {
    for (int i = 0; i < comment.length; i++) {
      if (input.peek(i) != (comment[i] & 0xff)) {
        return false;
      }
    }
    return true;
  }

  /** Ends a malformed row with its first line. */
  private String explain(Outcome outcome) throws IOException {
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
        }
        + " If quotes are plain text in this file, set `quote: none`.";
  }

  private Outcome frame(int escapeInQuotes) throws IOException {
    while (true) {
      Outcome outcome = split(input.bytes(), input.position(), input.limit(), escapeInQuotes);
      if (outcome != Outcome.CUT_OFF || (!input.fill() && !input.isExhausted())) {
        return outcome;
      }
    }
  }

  /**
   * A quote opens a field only at the field's start, spaces aside; elsewhere it is text, as in
   * {@code 5" nail}.
   */
  private Outcome split(byte[] bytes, int start, int limit, int escapeInQuotes) {
    row.clear();
    row.pointInto(bytes);
    hasEscapes = false;
    mayHaveLineBreaks = false;
    int position = start;
    while (true) {
      int first = skipSpaces(bytes, position, limit);
      if (first < limit && bytes[first] == quote) {
        int closing = closingQuote(bytes, first + 1, limit, escapeInQuotes);
        if (closing >= limit) {
          return input.isExhausted() ? Outcome.UNCLOSED : Outcome.CUT_OFF;
        }
        row.add(first + 1, closing);
        row.markLastQuoted();
        position = skipSpaces(bytes, closing + 1, limit);
        if (position < limit
            && !isLineBreak(bytes[position])
            && !isSeparator(bytes, position, limit)) {
          return limit - position < separator.length && !input.isExhausted()
              ? Outcome.CUT_OFF
              : Outcome.STRAY_TEXT;
        }
      } else {
        int end = endOfBareField(bytes, first, limit);
        row.add(position, end);
        position = end;
      }
      length = position - start;
      if (position == limit) {
        return !input.isExhausted()
            ? Outcome.CUT_OFF
            : input.endsForNow() ? Outcome.UNCLOSED : Outcome.WHOLE;
      } else if (isLineBreak(bytes[position])) {
        return Outcome.WHOLE;
      }
      position += separator.length;
    }
  }

  private int skipSpaces(byte[] bytes, int from, int limit) {
    int position = from;
    while (position < limit
        && CsvRow.isSpace(bytes[position])
        && !isLineBreak(bytes[position])
        && !isSeparator(bytes, position, limit)) {
      position++;
    }
    return position;
  }

  private int endOfBareField(byte[] bytes, int from, int limit) {
    int first = separator[0] & 0xff;
    int position = from;
    while (true) {
      position = next(bytes, position, limit, first, escape == CsvDialect.NONE ? first : escape);
      if (position == limit
          || isLineBreak(bytes[position])
          || isSeparator(bytes, position, limit)) {
        return position;
      }
      position += bytes[position] == escape ? passEscape(bytes, position, limit, escape) : 1;
    }
  }

  /** The limit if there is none. */
  private int closingQuote(byte[] bytes, int from, int limit, int escapeInQuotes) {
    int position = from;
    while (true) {
      position =
          next(
              bytes,
              position,
              limit,
              quote,
              escapeInQuotes == CsvDialect.NONE ? quote : escapeInQuotes);
      if (position == limit
          || (bytes[position] == quote
              && (position + 1 == limit || bytes[position + 1] != quote))) {
        return position;
      } else if (isLineBreak(bytes[position])) {
        mayHaveLineBreaks = true;
        position++;
      } else {
        position += passEscape(bytes, position, limit, bytes[position]);
      }
    }
  }

  /** Notes an escape, and returns its length with what it makes plain. */
  private int passEscape(byte[] bytes, int position, int limit, int mark) {
    hasEscapes = true;
    mayHaveLineBreaks = true;
    return 1 + escapedLength(bytes, position + 1, limit, mark);
  }

  /**
   * How many bytes an escape just before a position makes plain. Before others it is text, as in
   * {@code \N}.
   */
  private int escapedLength(byte[] bytes, int position, int limit, int mark) {
    if (position == limit) {
      return 0;
    } else if (bytes[position] == quote || bytes[position] == mark) {
      return 1;
    } else if (mark != escape) {
      return 0;
    } else if (bytes[position] == '\r' && position + 1 < limit && bytes[position + 1] == '\n') {
      return 2;
    }
    return isLineBreak(bytes[position])
        ? 1
        : isSeparator(bytes, position, limit) ? separator.length : 0;
  }

  /** Moves the row's fields to a buffer, without their escapes. */
  private void unescape(int escapeInQuotes) {
    byte[] bytes = row.bytes();
    unescaped.resize(0);
    for (int field = 0; field < row.size(); field++) {
      int start = unescaped.size();
      int end = row.end(field);
      int copied = row.start(field);
      int position = copied;
      while (position < end) {
        byte mark = bytes[position++];
        boolean isMark =
            row.isQuoted(field) ? mark == quote || mark == escapeInQuotes : mark == escape;
        int plain = isMark ? escapedLength(bytes, position, end, mark) : 0;
        if (plain > 0) {
          unescaped.write(bytes, copied, position - 1 - copied);
          copied = position;
          position += plain;
        }
      }
      unescaped.write(bytes, copied, end - copied);
      row.move(field, start, unescaped.size());
    }
    row.pointInto(unescaped.array());
  }

  /** The next line break or one of two bytes, or else the limit. */
  private static int next(byte[] bytes, int from, int limit, int one, int other) {
    int position = from;
    for (; position <= limit - Long.BYTES; position += Long.BYTES) {
      long word = LittleEndian.readLong(bytes, position);
      long marks =
          WordSearch.equalTo(word, one)
              | WordSearch.equalTo(word, other)
              | WordSearch.equalTo(word, '\n')
              | WordSearch.equalTo(word, '\r');
      if (marks != 0) {
        return position + WordSearch.first(marks);
      }
    }
    while (position < limit
        && bytes[position] != (byte) one
        && bytes[position] != (byte) other
        && !isLineBreak(bytes[position])) {
      position++;
    }
    return position;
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
}
