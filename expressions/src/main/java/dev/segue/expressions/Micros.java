package dev.segue.expressions;

import dev.segue.spi.vector.Vector;

/** Lengths of time in microseconds. */
final class Micros {
  static final long PER_MILLISECOND = 1000;
  static final long PER_SECOND = 1000 * PER_MILLISECOND;
  static final long PER_MINUTE = 60 * PER_SECOND;
  static final long PER_HOUR = 60 * PER_MINUTE;
  static final long PER_DAY = 24 * PER_HOUR;

  /** The digits of a second's fraction. */
  static final int SCALE = 6;

  private Micros() {}

  /** Converts the first argument from a unit, and fails where that overflows. */
  static Vector times(Rows rows, long unit, String overflow) {
    long[] amounts = rows.longs(0);
    long[] micros = new long[rows.size()];
    long most = Long.MAX_VALUE / unit;
    long least = Long.MIN_VALUE / unit;
    for (int row = 0; row < micros.length; row++) {
      micros[row] =
          amounts[row] > most || amounts[row] < least
              ? rows.fail(row, overflow)
              : amounts[row] * unit;
    }
    return rows.result(micros);
  }
}
