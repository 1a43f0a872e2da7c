package dev.segue.expressions.kernel;

import dev.segue.spi.vector.Vector;

/** Lengths of time in microseconds. */
public final class Micros {
  public static final long PER_MILLISECOND = 1000;
  public static final long PER_SECOND = 1000 * PER_MILLISECOND;
  public static final long PER_MINUTE = 60 * PER_SECOND;
  public static final long PER_HOUR = 60 * PER_MINUTE;
  public static final long PER_DAY = 24 * PER_HOUR;

  /** The digits of a second's fraction. */
  public static final int SCALE = 6;

  private Micros() {}

  /** Converts the first argument from a unit, and fails where that overflows. */
  public static Vector times(KernelCall rows, long unit, String overflow) {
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
