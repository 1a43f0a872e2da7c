package dev.segue.spi.text;

import dev.segue.spi.bytes.ByteWriter;

/** Date arithmetic in the proleptic Gregorian calendar that allocates no objects. */
final class Days {
  /** What {@link #of} gives for a date that does not exist. */
  static final long IMPOSSIBLE = Long.MIN_VALUE;

  private static final int DAYS_PER_ERA = 146_097;
  private static final int MARCH_OF_YEAR_ZERO_TO_EPOCH = 719_468;
  private static final int[] MONTH_LENGTHS = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

  private static final int[] DAYS_FROM_MARCH = {
    306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275
  };

  private Days() {}

  /** Days since 1970. Years are counted from March, which puts the leap day last. */
  static long of(int year, int month, int day) {
    if (month < 1
        || month > 12
        || day < 1
        || (day > MONTH_LENGTHS[month - 1] && !isLeapDay(year, month, day))) {
      return IMPOSSIBLE;
    }
    int shifted = month <= 2 ? year - 1 : year;
    int centuries = Math.floorDiv(shifted, 100);
    int leapDays = (shifted >> 2) - centuries + (centuries >> 2);
    return 365L * shifted
        + leapDays
        + DAYS_FROM_MARCH[month - 1]
        + day
        - 1
        - MARCH_OF_YEAR_ZERO_TO_EPOCH;
  }

  /** Writes {@code yyyy-MM-dd}, with a sign on years outside 0 to 9999. */
  static void write(long days, ByteWriter out) {
    long shifted = days + MARCH_OF_YEAR_ZERO_TO_EPOCH;
    long era = Math.floorDiv(shifted, DAYS_PER_ERA);
    int dayOfEra = (int) (shifted - era * DAYS_PER_ERA);
    int yearOfEra = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36_524 - dayOfEra / 146_096) / 365;
    int dayOfYear = dayOfEra - (yearOfEra * 365 + yearOfEra / 4 - yearOfEra / 100);
    int monthFromMarch = (5 * dayOfYear + 2) / 153;
    int month = monthFromMarch < 10 ? monthFromMarch + 3 : monthFromMarch - 9;
    long year = era * 400 + yearOfEra + (month <= 2 ? 1 : 0);
    if (year < 0 || year > 9999) {
      out.writeByte(year < 0 ? '-' : '+');
    }
    Ascii.writeDigits(Math.abs(year), Math.max(4, Numbers.digitCount(Math.abs(year))), out);
    out.writeByte('-');
    Ascii.writeDigits(month, 2, out);
    out.writeByte('-');
    Ascii.writeDigits(dayOfYear - (153 * monthFromMarch + 2) / 5 + 1, 2, out);
  }

  private static boolean isLeapDay(int year, int month, int day) {
    return month == 2 && day == 29 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  }
}
