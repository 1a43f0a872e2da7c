package dev.segue.api;

import dev.segue.api.internal.Encoding;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.List;

/** The encoders of datasets, keys and state, under Spark's names. */
public final class Encoders {
  private Encoders() {}

  /** For a boolean. */
  public static Encoder<Boolean> BOOLEAN() {
    return of(Boolean.class);
  }

  /** For a tinyint. */
  public static Encoder<Byte> BYTE() {
    return of(Byte.class);
  }

  /** For a smallint. */
  public static Encoder<Short> SHORT() {
    return of(Short.class);
  }

  /** For an int. */
  public static Encoder<Integer> INT() {
    return of(Integer.class);
  }

  /** For a bigint. */
  public static Encoder<Long> LONG() {
    return of(Long.class);
  }

  /** For a float. */
  public static Encoder<Float> FLOAT() {
    return of(Float.class);
  }

  /** For a double. */
  public static Encoder<Double> DOUBLE() {
    return of(Double.class);
  }

  /** For a {@code decimal(38,18)}. */
  public static Encoder<BigDecimal> DECIMAL() {
    return of(BigDecimal.class);
  }

  /** For a string. */
  public static Encoder<String> STRING() {
    return of(String.class);
  }

  /** For bytes. */
  public static Encoder<byte[]> BINARY() {
    return of(byte[].class);
  }

  /** For a date, in JDBC's class. */
  public static Encoder<java.sql.Date> DATE() {
    return of(java.sql.Date.class);
  }

  /** For a date. */
  public static Encoder<LocalDate> LOCALDATE() {
    return of(LocalDate.class);
  }

  /** For a timestamp, in JDBC's class. */
  public static Encoder<java.sql.Timestamp> TIMESTAMP() {
    return of(java.sql.Timestamp.class);
  }

  /** For a timestamp. */
  public static Encoder<Instant> INSTANT() {
    return of(Instant.class);
  }

  /** For a timestamp with no zone. */
  public static Encoder<LocalDateTime> LOCALDATETIME() {
    return of(LocalDateTime.class);
  }

  /** For an interval of days and time. */
  public static Encoder<Duration> DURATION() {
    return of(Duration.class);
  }

  /** For an interval of years and months. */
  public static Encoder<Period> PERIOD() {
    return of(Period.class);
  }

  /** For a record, with a column for each component. */
  public static <T extends Record> Encoder<T> record(Class<T> record) {
    return of(record);
  }

  /**
   * For a class with a constructor of no arguments, getters and setters. It has a column for each
   * property, in order of name.
   */
  public static <T> Encoder<T> bean(Class<T> bean) {
    return of(bean);
  }

  /** For rows with some columns. */
  public static Encoder<Row> row(Schema schema) {
    return new Encoding<>(Row.class, schema.type(), List.of());
  }

  /** For a pair, with the columns {@code _1} and {@code _2}. */
  public static <A, B> Encoder<Tuple2<A, B>> tuple(Encoder<A> first, Encoder<B> second) {
    return Encoding.pair(Encoding.of(first), Encoding.of(second));
  }

  private static <T> Encoder<T> of(Class<T> type) {
    return AnalysisException.translating(() -> Encoding.of(type));
  }
}
