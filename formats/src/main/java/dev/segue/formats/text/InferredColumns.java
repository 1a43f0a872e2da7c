package dev.segue.formats.text;

import dev.segue.spi.error.SegueException;

/** The limit on how many columns are inferred. */
public final class InferredColumns {
  public static final int MOST = 20_000;

  private InferredColumns() {}

  /** Throws if there are too many. */
  public static void check(int count) {
    if (count > MOST) {
      throw new SegueException(
          "the files pass the limit of "
              + MOST
              + " inferred columns. Name the columns to read in `schema`.");
    }
  }
}
