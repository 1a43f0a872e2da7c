package dev.segue.formats.csv;

import dev.segue.formats.text.TextInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A row near the top of a file, as one separator would split it.
 *
 * @param cells the fields, trimmed
 * @param end the offset in the text at which the row ends
 * @param afterGap whether a blank row stands just above it
 * @param padded whether a space follows each separator
 * @param quoted whether every field is in quotes
 * @param validText whether it is valid in the file's encoding
 */
record SampledRow(
    List<String> cells,
    long line,
    long end,
    boolean afterGap,
    boolean padded,
    boolean quoted,
    boolean validText) {
  private static final int MOST_ROWS = 100;

  /** With a fraction or a signed exponent, since {@code 2E1} may well be a name. */
  private static final Pattern SCIENTIFIC =
      Pattern.compile("[+-]?\\d+([.,]\\d+[eE][+-]?|[eE][+-])\\d+");

  /** The first rows that are not blank. One that cannot be split has no cells. */
  static List<SampledRow> read(TextInput preview, String separator, CsvDialect dialect)
      throws IOException {
    RowScanner scanner = new RowScanner(preview, separator, dialect);
    List<SampledRow> rows = new ArrayList<>();
    long nextLine = preview.line();
    while (rows.size() < MOST_ROWS && scanner.skipToRow()) {
      long line = preview.line();
      boolean wellFormed = scanner.scan() == null;
      CsvRow row = wellFormed ? scanner.row() : new CsvRow();
      boolean validText = scanner.isValidText();
      preview.skip(scanner.length());
      if (!wellFormed || !row.isBlankFrom(0)) {
        rows.add(of(row, line, preview.offset(), line > nextLine, validText));
        nextLine = preview.line() + 1;
      }
    }
    return rows;
  }

  private static SampledRow of(
      CsvRow row, long line, long end, boolean afterGap, boolean validText) {
    List<String> cells = new ArrayList<>();
    boolean padded = row.size() > 1;
    boolean quoted = true;
    for (int field = 0; field < row.size(); field++) {
      cells.add(trim(row.text(field)));
      padded &= field == 0 || (!row.isQuoted(field) && row.trimmedStart(field) > row.start(field));
      quoted &= row.isQuoted(field);
    }
    return new SampledRow(cells, line, end, afterGap, padded, quoted, validText);
  }

  /** Also removes the invisible characters that copying from a web page leaves. */
  private static String trim(String cell) {
    int start = 0;
    int end = cell.length();
    while (start < end && isInvisible(cell.charAt(start))) {
      start++;
    }
    while (end > start && isInvisible(cell.charAt(end - 1))) {
      end--;
    }
    return cell.substring(start, end);
  }

  private static boolean isInvisible(char character) {
    return character <= ' '
        || Character.isSpaceChar(character)
        || Character.getType(character) == Character.FORMAT;
  }

  int size() {
    return cells.size();
  }

  /** How many cells are not empty. */
  int filled() {
    return size() - Collections.frequency(cells, "");
  }

  /** The width up to the last cell that is not empty. */
  int span() {
    int span = size();
    while (span > 0 && cells.get(span - 1).isEmpty()) {
      span--;
    }
    return span;
  }

  /** How many cells look like a number or a time rather than a name. */
  int values() {
    int count = 0;
    for (String cell : cells) {
      count += isValue(cell) ? 1 : 0;
    }
    return count;
  }

  static boolean isValue(String cell) {
    boolean anyDigit = false;
    for (int i = 0; i < cell.length(); i++) {
      char character = cell.charAt(i);
      anyDigit |= Character.isDigit(character);
      if (!Character.isDigit(character)
          && "+-.,:/ ".indexOf(character) < 0
          && !(anyDigit && "TZ".indexOf(character) >= 0)) {
        return anyDigit && SCIENTIFIC.matcher(cell).matches();
      }
    }
    return anyDigit;
  }

  /** Whether this could be a title or a comment. */
  boolean isRemark() {
    return filled() <= 1 || cells.get(0).startsWith("#") || cells.get(0).endsWith(":");
  }

  /** How many cells are among some names, which are in lower case. */
  int matches(Set<String> names) {
    int count = 0;
    for (String cell : cells) {
      count += names.contains(cell.toLowerCase(Locale.ROOT)) ? 1 : 0;
    }
    return count;
  }
}
