package dev.segue.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.text.BadRecord;
import dev.segue.formats.text.Excerpts;
import dev.segue.formats.text.TextEncoding;
import dev.segue.formats.text.TextInput;
import dev.segue.formats.text.TextRecords;
import dev.segue.formats.text.Utf8;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a CSV file's table, passing over blank rows and repeats of the header. */
final class CsvRecords implements TextRecords {
  /** Takes the rows that have the right number of fields. */
  @FunctionalInterface
  interface RowHandler {
    /** Returns null, or else what is wrong with the row. */
    @Nullable String accept(CsvRow row);
  }

  private final TextInput input;
  private final CsvLayout layout;
  private final RowScanner scanner;
  private final RowHandler handler;
  private final byte[][] header;
  private boolean scanned;
  private @Nullable String problem;

  CsvRecords(TextInput input, CsvLayout layout, CsvDialect dialect, RowHandler handler) {
    this.input = input;
    this.layout = layout;
    this.handler = handler;
    scanner = new RowScanner(input, layout.separator(), dialect);
    header = layout.names().stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
  }

  @Override
  public boolean hasNext() throws IOException {
    while (!scanned && scanner.skipToRow()) {
      problem = scanner.scan();
      if (problem != null && scanner.isUnfinished()) {
        input.holdBack();
        return false;
      }
      scanned = problem != null || !(isBlank(scanner.row()) || repeatsHeader(scanner.row()));
      if (!scanned) {
        input.skip(scanner.length());
      }
    }
    return scanned;
  }

  @Override
  public void resumed() {
    scanned = false;
  }

  @Override
  public boolean isBetweenRecords() throws IOException {
    int next = input.peek(0);
    return input.cursor().records() == 0 || next < 0 || next == '\n' || next == '\r';
  }

  /** A quoted empty field is a value, unless every field is quoted anyway. */
  private boolean isBlank(CsvRow row) {
    return row.isBlankFrom(0) && (!row.anyQuoted() || (layout.quotesAll() && header.length > 1));
  }

  /** Files that were joined end to end have their header again. */
  private boolean repeatsHeader(CsvRow row) {
    if (layout.headerLine() == 0 || header.length < 2 || row.size() != header.length) {
      return false;
    }
    for (int field = header.length - 1; field >= 0; field--) {
      int start = row.trimmedStart(field);
      int end = Math.max(start, row.trimmedEnd(field));
      start += Utf8.hasByteOrderMark(row.bytes(), start, end) ? 3 : 0;
      if (!Arrays.equals(row.bytes(), start, end, header[field], 0, header[field].length)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public @Nullable BadRecord take() throws IOException {
    scanned = false;
    String wrong = problem != null ? problem : handle(scanner.row());
    if (wrong != null) {
      BadRecord bad = input.takeBadRecord(scanner.length(), wrong);
      input.skipToLineEnd();
      input.moveCursor();
      return bad;
    }
    if (scanner.mayHaveLineBreaks()) {
      input.takeRecord(scanner.length());
    } else {
      input.takeSingleLineRecord(scanner.length());
    }
    return null;
  }

  private @Nullable String handle(CsvRow row) {
    if (!scanner.isValidText()) {
      return "the row has bytes that are not valid in the file's encoding. " + TextEncoding.ADVICE;
    }
    if (row.size() >= layout.leastFields()
        && row.size() <= layout.mostFields()
        && row.isBlankFrom(header.length)) {
      return handler.accept(row);
    }
    String expected =
        layout.headerLine() == 0
            ? "the table has "
            : "the header on line " + layout.headerLine() + " has ";
    return "the row "
        + Excerpts.of(input.bytes(), input.position(), scanner.length())
        + " has "
        + row.size()
        + (row.size() == 1 ? " field" : " fields")
        + ", but "
        + expected
        + header.length
        + ". Put a value that holds the separator or a line break in double quotes, or check `separator`, `escape`, `comment` and `skipLines`.";
  }
}
