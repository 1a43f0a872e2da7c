package dev.segue.formats.time;

import dev.segue.spi.text.Timestamps;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a number that stands for a time counts. */
public enum EpochUnit {
  SECONDS(1),
  MILLIS(1000),
  MICROS(1_000_000),
  NANOS(1_000_000_000);

  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long START_OF_1980 = 315_532_800L;
  private static final long END_OF_2100 = 4_133_980_800L;
  private static final List<EpochUnit> ALL = List.of(values());

  private final long perSecond;

  EpochUnit(long perSecond) {
    this.perSecond = perSecond;
  }

  /** The one unit in which a count is a time from 1980 to 2100, or null. */
  static @Nullable EpochUnit bySize(long count) {
    for (int i = 0; i < ALL.size(); i++) {
      EpochUnit unit = ALL.get(i);
      if (count < END_OF_2100 * unit.perSecond) {
        return count >= START_OF_1980 * unit.perSecond ? unit : null;
      }
    }
    return null;
  }

  /** A count in microseconds, rounded down, or {@link Timestamps#INVALID} if they are too many. */
  public long toMicros(long count) {
    if (this == NANOS) {
      return Math.floorDiv(count, 1000);
    }
    long factor = this == SECONDS ? MICROS_PER_SECOND : this == MILLIS ? 1000 : 1;
    long micros = count * factor;
    return Math.multiplyHigh(count, factor) == micros >> (Long.SIZE - 1)
        ? micros
        : Timestamps.INVALID;
  }

  long toMicros(BigDecimal count) {
    BigInteger micros =
        count
            .multiply(BigDecimal.valueOf(MICROS_PER_SECOND))
            .divide(BigDecimal.valueOf(perSecond), 0, RoundingMode.FLOOR)
            .toBigInteger();
    return micros.bitLength() < Long.SIZE ? micros.longValue() : Timestamps.INVALID;
  }
}
