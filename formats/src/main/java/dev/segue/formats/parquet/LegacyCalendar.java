package dev.segue.formats.parquet;

import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Which of a file's dates and times count days before 1582 in the Julian calendar, as Spark did
 * before version 3 and still does on request. Read naively, the year 1 would start two days early.
 *
 * @param annotated for dates, and for timestamps in 64 bits
 */
record LegacyCalendar(boolean annotated, boolean int96) {
  static final LegacyCalendar NONE = new LegacyCalendar(false, false);

  private static final long FIRST_GREGORIAN_DAY = -141_427;
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  static LegacyCalendar of(@Nullable List<KeyValue> metadata) {
    boolean annotated = false;
    boolean int96 = false;
    for (KeyValue entry : metadata == null ? List.<KeyValue>of() : metadata) {
      String version =
          entry.getKey().equals("org.apache.spark.version") && entry.isSetValue()
              ? entry.getValue()
              : "";
      annotated |=
          version.startsWith("2.") || entry.getKey().equals("org.apache.spark.legacyDateTime");
      int96 |=
          version.startsWith("2.")
              || version.startsWith("3.0.")
              || entry.getKey().equals("org.apache.spark.legacyINT96");
    }
    return new LegacyCalendar(annotated, int96);
  }

  boolean covers(Type physical, DataType type) {
    return (type == Primitive.DATE || type == Primitive.TIMESTAMP)
        && (physical == Type.INT96 ? int96 : annotated);
  }

  /** Moves freshly decoded dates or times to the Gregorian days of the same names, in UTC. */
  static Vector rebase(LongVector times) {
    long perDay = times.type() == Primitive.DATE ? 1 : MICROS_PER_DAY;
    long[] values = times.values();
    for (int i = 0; i < times.size(); i++) {
      if (values[i] < FIRST_GREGORIAN_DAY * perDay) {
        long day = Math.floorDiv(values[i], perDay);
        values[i] += (gregorianDay(day) - day) * perDay;
      }
    }
    return times;
  }

  private static long gregorianDay(long day) {
    Calendar hybrid = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC), Locale.ROOT);
    hybrid.setTimeInMillis(day * (MICROS_PER_DAY / 1000));
    int year =
        hybrid.get(Calendar.ERA) == GregorianCalendar.BC
            ? 1 - hybrid.get(Calendar.YEAR)
            : hybrid.get(Calendar.YEAR);
    return LocalDate.of(year, hybrid.get(Calendar.MONTH) + 1, 1).toEpochDay()
        + hybrid.get(Calendar.DAY_OF_MONTH)
        - 1;
  }
}
