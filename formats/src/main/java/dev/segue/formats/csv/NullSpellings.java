package dev.segue.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/** The fields that stand for null. An empty one always does, unless it is quoted text. */
final class NullSpellings {
  private static final List<String> USUAL =
      List.of("NA", "N/A", "NULL", "\\N", "n/a", "null", "Null");

  private final byte[][] inText;
  private final byte[][] elsewhere;

  NullSpellings(CsvDialect dialect) {
    List<String> given = dialect.nullValues();
    inText = encode(given == null ? List.of() : given);
    elsewhere = given == null ? encode(USUAL) : inText;
  }

  static boolean isUsual(String text) {
    return USUAL.contains(text);
  }

  private static byte[][] encode(List<String> spellings) {
    return spellings.stream().map(spelling -> spelling.getBytes(UTF_8)).toArray(byte[][]::new);
  }

  /** Quotes make any spelling text, unless the file has them everywhere. */
  boolean isNullText(CsvRow row, int field, int start, CsvLayout layout) {
    if (row.isQuoted(field)) {
      return layout.quotesAll() && isAmong(inText, row.bytes(), start, row.end(field));
    }
    return start == row.end(field) || isAmong(inText, row.bytes(), start, row.end(field));
  }

  /** For a trimmed field of any other type. */
  boolean isNullValue(byte[] bytes, int start, int end) {
    return start >= end || isAmong(elsewhere, bytes, start, end);
  }

  private static boolean isAmong(byte[][] spellings, byte[] bytes, int start, int end) {
    for (byte[] spelling : spellings) {
      if (spelling.length == end - start
          && (start == end || spelling[0] == bytes[start])
          && Arrays.equals(spelling, 0, spelling.length, bytes, start, end)) {
        return true;
      }
    }
    return false;
  }
}
