package dev.segue.api;

/** Stands for Spark's metadata of a field, which Segue does not keep. */
public final class Metadata {
  private static final Metadata EMPTY = new Metadata();

  private Metadata() {}

  /** No metadata. */
  public static Metadata empty() {
    return EMPTY;
  }
}
