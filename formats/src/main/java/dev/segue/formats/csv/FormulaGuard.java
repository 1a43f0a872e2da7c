package dev.segue.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The apostrophe that keeps a spreadsheet from running text. Text that looks guarded already gets
 * one more, so that a reader can take exactly one away.
 */
final class FormulaGuard {
  static final byte MARK = '\'';

  private FormulaGuard() {}

  /** Whether a writer puts the mark before some text. */
  static boolean isNeeded(byte[] text, int start, int end) {
    int first = start;
    while (first < end && isSkipped(text[first])) {
      first++;
    }
    // A sign by itself is no formula.
    if (end - first > 1 && startsFormula(text[first])) {
      return first > start || !isSignedNumber(text, first, end);
    }
    return isPresent(text, start, end);
  }

  /** Whether a reader takes the first byte of some text away. */
  static boolean isPresent(byte[] text, int start, int end) {
    int first = start;
    while (first < end && text[first] == MARK) {
      first++;
    }
    return first > start && first < end && (startsFormula(text[first]) || isSkipped(text[first]));
  }

  static String remove(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return isPresent(bytes, 0, bytes.length) ? text.substring(1) : text;
  }

  private static boolean startsFormula(byte character) {
    return character == '=' || character == '@' || isSign(character);
  }

  /** Some spreadsheets look past these for a formula. */
  private static boolean isSkipped(byte character) {
    return character == '\t' || character == '\r';
  }

  /** A sign, digits with any decimal and grouping marks, and perhaps an exponent. */
  private static boolean isSignedNumber(byte[] text, int start, int end) {
    int at = start + 1;
    boolean hasDigit = false;
    while (at < end && (isDigit(text[at]) || text[at] == '.' || text[at] == ',')) {
      hasDigit |= isDigit(text[at++]);
    }
    return isSign(text[start]) && hasDigit && (at == end || isExponent(text, at, end));
  }

  private static boolean isExponent(byte[] text, int start, int end) {
    int digits = start + 1 < end && isSign(text[start + 1]) ? start + 2 : start + 1;
    int at = digits;
    while (at < end && isDigit(text[at])) {
      at++;
    }
    return (text[start] == 'e' || text[start] == 'E') && at > digits && at == end;
  }

  private static boolean isSign(byte character) {
    return character == '+' || character == '-';
  }

  private static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }
}
