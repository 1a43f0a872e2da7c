package dev.segue.spi.error;

import org.jspecify.annotations.Nullable;

/** The stated limits on input. An error for one gives its name and value. */
public final class Limits {
  public static final int JOB_FILE_BYTES = 1 << 20;
  public static final int NESTING_LEVELS = 200;
  public static final int TEXT_RECORD_BYTES = 64 << 20;
  public static final int QUERY_CHARACTERS = 1 << 20;
  public static final int QUERY_RELATIONS = 1000;

  /** The grouping sets of one {@code group by}. Each takes a copy of every row. */
  public static final int QUERY_GROUPING_SETS = 4096;

  public static final int QUERY_ALIAS_TERMS = 100_000;

  /** A schema can reuse its named types, so a short one may unfold into a huge one. */
  public static final int SCHEMA_FIELDS = 100_000;

  private Limits() {}

  /** Throws if an option is given, and is below 1. */
  public static void requirePositive(String option, @Nullable Number value) {
    if (value != null && value.longValue() < 1) {
      throw new SegueException("`" + option + "` must be at least 1, but is " + value);
    }
  }
}
