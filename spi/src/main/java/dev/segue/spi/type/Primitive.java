package dev.segue.spi.type;

import java.util.Locale;

/** The types without parameters. The whole numbers stand in order of width. */
public enum Primitive implements DataType {
  /** The type of a bare {@code null}. */
  VOID,
  BOOLEAN,
  TINYINT,
  SMALLINT,
  INT,
  BIGINT,
  FLOAT,
  DOUBLE,
  STRING,
  BINARY,
  /** Days since 1970. */
  DATE,
  /** Microseconds since 1970, in UTC. */
  TIMESTAMP,
  /** What a clock in no particular zone shows, as microseconds since it showed 1970. */
  TIMESTAMP_NTZ;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
