package dev.segue.formats.csv;

import dev.segue.formats.text.TextInput;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import java.io.IOException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads one file's numbers, whichever decimal mark they have. Most values fit only one mark. One
 * that fits both, such as {@code 1,234}, is settled by the {@code decimal} option, or else by what
 * the head of the file shows: first in its own column, then in the others.
 */
final class LocalNumbers {
  /** What {@link #read} made of a value. */
  enum Reading {
    /** {@link #plain} holds the number. */
    NUMBER,
    /** It is one number with a decimal point, and another with a decimal comma. */
    AMBIGUOUS,
    NOT_A_NUMBER
  }

  private static final int SHOWS_POINT = 1;
  private static final int SHOWS_COMMA = 2;
  private static final int SHOWS_TEXT = 4;

  private final ByteWriter plain = new ByteWriter(32);
  private final @Nullable DecimalMark given;
  private final CsvLayout layout;
  private final int[] evidence;
  private int fileEvidence;

  private LocalNumbers(@Nullable DecimalMark given, CsvLayout layout, int[] evidence) {
    this.given = given;
    this.layout = layout;
    this.evidence = evidence;
  }

  /**
   * Looks over the rows at the front of the input, without reading them.
   *
   * @param numeric the fields that the schema makes numbers, or null to go by their values
   */
  static LocalNumbers survey(
      TextInput input, CsvDialect dialect, CsvLayout layout, @Nullable BitSet numeric)
      throws IOException {
    DecimalMark given =
        dialect.decimal() == null
            ? null
            : ",".equals(dialect.decimal()) ? DecimalMark.COMMA : DecimalMark.POINT;
    LocalNumbers numbers = new LocalNumbers(given, layout, new int[layout.names().size()]);
    if (given != null || (numeric != null && numeric.isEmpty())) {
      return numbers;
    }
    NullSpellings nulls = new NullSpellings(dialect);
    CsvRecords records =
        new CsvRecords(
            LayoutDetector.preview(input),
            layout,
            dialect,
            row -> {
              numbers.observe(row, nulls, numeric);
              return null;
            });
    while (records.hasNext()) {
      records.take();
    }
    for (int shown : numbers.evidence) {
      numbers.fileEvidence |= numeric != null || (shown & SHOWS_TEXT) == 0 ? shown : 0;
    }
    return numbers;
  }

  /** One with the same findings, for another thread. */
  LocalNumbers copy() {
    LocalNumbers copy = new LocalNumbers(given, layout, evidence);
    copy.fileEvidence = fileEvidence;
    return copy;
  }

  private void observe(CsvRow row, NullSpellings nulls, @Nullable BitSet numeric) {
    byte[] bytes = row.bytes();
    for (int field = 0; field < Math.min(row.size(), evidence.length); field++) {
      int start = row.trimmedStart(field);
      int end = row.trimmedEnd(field);
      if ((numeric == null || numeric.get(field)) && !nulls.isNullValue(bytes, start, end)) {
        evidence[field] |= shownBy(bytes, start, end);
      }
    }
  }

  /**
   * Points between thousands show nothing without a decimal comma, since an address or a version
   * may have them.
   */
  private int shownBy(byte[] bytes, int start, int end) {
    boolean point = DecimalMark.POINT.respell(bytes, start, end, plain);
    boolean comma = DecimalMark.COMMA.respell(bytes, start, end, plain);
    if (point == comma) {
      return point ? 0 : SHOWS_TEXT;
    }
    return point ? SHOWS_POINT : DecimalMark.COMMA.occursIn(bytes, start, end) ? SHOWS_COMMA : 0;
  }

  /** The mark that settles a field's ambiguous values, if any does. */
  @Nullable DecimalMark markOf(int field) {
    if (given != null) {
      return given;
    }
    int own = evidence[field] & ~SHOWS_TEXT;
    int shown = own != 0 ? own : fileEvidence & ~SHOWS_TEXT;
    return shown == SHOWS_POINT
        ? DecimalMark.POINT
        : shown == SHOWS_COMMA ? DecimalMark.COMMA : null;
  }

  /** Reads a trimmed field that is not empty, for a column of a given type. */
  Reading read(byte[] bytes, int start, int end, int field, DataType type) {
    DecimalMark mark = markOf(field);
    if (mark != null && mark.respell(bytes, start, end, plain)) {
      return Reading.NUMBER;
    }
    if (given != null) {
      return Reading.NOT_A_NUMBER;
    }
    boolean comma = DecimalMark.COMMA.respell(bytes, start, end, plain);
    if (!DecimalMark.POINT.respell(bytes, start, end, plain)) {
      return comma && DecimalMark.COMMA.respell(bytes, start, end, plain)
          ? Reading.NUMBER
          : Reading.NOT_A_NUMBER;
    }
    // Spreadsheets use semicolons in the locales where a point separates thousands.
    boolean pointInDoubt = layout.separator().equals(";") || type.isIntegral();
    boolean ambiguous =
        comma
            && (DecimalMark.COMMA.occursIn(bytes, start, end)
                || (pointInDoubt && DecimalMark.POINT.occursIn(bytes, start, end)));
    return ambiguous ? Reading.AMBIGUOUS : Reading.NUMBER;
  }

  /** The last number that was read, as a cast would take it. */
  ByteWriter plain() {
    return plain;
  }

  /**
   * Whether inference should take a value for a number, given that it reads as one. Lists,
   * addresses and telephone numbers may too.
   */
  boolean isConvincing(byte[] bytes, int start, int end, int field) {
    boolean hasComma = DecimalMark.COMMA.occursIn(bytes, start, end);
    if (given != null || markOf(field) == DecimalMark.COMMA) {
      return given != null
          || !hasComma
          || !layout.separator().equals(",")
          || (fileEvidence & SHOWS_POINT) == 0;
    }
    int points = 0;
    boolean spaced = false;
    for (int i = start + 1; i < end; i++) {
      points += bytes[i] == '.' ? 1 : 0;
      spaced |= bytes[i] == ' ';
    }
    return hasComma || points == 1 || (points == 0 && !spaced);
  }
}
