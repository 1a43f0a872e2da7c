package dev.segue.spi.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.bytes.LittleEndian;

/** Reads {@code yyyy-MM-ddTHH:mm:ss}, which nearly every timestamp starts with, as three words. */
final class FixedWidthTime {
  static final int LENGTH = 19;

  private static final int MICROSECOND_DIGITS = 6;
  private static final long ZEROS = word("00000000");
  private static final long DATE = word("0000-00-");
  private static final long DAY_AND_MINUTE = word("00T00:00");
  private static final long TIME = word("00:00:00");
  private static final long DATE_MARKS = 0xff00_00ff_0000_0000L;
  private static final long TIME_MARKS = 0x0000_ff00_00ff_0000L;

  private FixedWidthTime() {}

  private static long word(String template) {
    return LittleEndian.readLong(template.getBytes(UTF_8), 0);
  }

  /**
   * The seconds since 1970 as if in UTC, or {@link Timestamps#INVALID} for another shape. A space
   * may stand for the {@code T}.
   */
  static long seconds(byte[] bytes, int start) {
    long date = LittleEndian.readLong(bytes, start) ^ DATE;
    long day = (LittleEndian.readLong(bytes, start + 8) ^ DAY_AND_MINUTE) & 0xffff;
    long time = LittleEndian.readLong(bytes, start + 11) ^ TIME;
    byte between = bytes[start + 10];
    if ((aboveNine(date)
                | aboveNine(day)
                | aboveNine(time)
                | (date & DATE_MARKS)
                | (time & TIME_MARKS))
            != 0
        || (between != 'T' && between != ' ')) {
      return Timestamps.INVALID;
    }
    long datePairs = pairs(date);
    long timePairs = pairs(time);
    long days =
        Days.of(
            byteAt(datePairs, 0) * 100 + byteAt(datePairs, 2),
            byteAt(datePairs, 5),
            byteAt(pairs(day), 0));
    int hour = byteAt(timePairs, 0);
    int minute = byteAt(timePairs, 3);
    int second = byteAt(timePairs, 6);
    if (days == Days.IMPOSSIBLE || hour > 23 || minute > 59 || second > 59) {
      return Timestamps.INVALID;
    }
    return days * 86_400 + (hour * 3600 + minute * 60 + second);
  }

  /**
   * The microseconds of a point and one to six digits that follow the seconds and fill a stretch,
   * or else a negative number.
   */
  static int fraction(byte[] bytes, int point, int end) {
    int digits = end - point - 1;
    if (digits < 1 || digits > MICROSECOND_DIGITS || bytes[point] != '.') {
      return -1;
    }
    // The word ends with the digits, so it never reaches past the text.
    long word = LittleEndian.readLong(bytes, end - Long.BYTES) ^ ZEROS;
    word >>>= Byte.SIZE * (Long.BYTES - digits);
    long wordPairs = pairs(word);
    return aboveNine(word) != 0
        ? -1
        : byteAt(wordPairs, 0) * 10_000 + byteAt(wordPairs, 2) * 100 + byteAt(wordPairs, 4);
  }

  private static long aboveNine(long digits) {
    return ((digits + 0x7676_7676_7676_7676L) | digits) & 0x8080_8080_8080_8080L;
  }

  /** In each byte, the number that its digit and the next one spell. */
  private static long pairs(long digits) {
    return digits * 10 + (digits >>> Byte.SIZE);
  }

  private static int byteAt(long word, int index) {
    return (int) (word >>> (Byte.SIZE * index)) & 0xff;
  }
}
