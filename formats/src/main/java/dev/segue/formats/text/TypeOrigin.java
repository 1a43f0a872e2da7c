package dev.segue.formats.text;

import dev.segue.spi.source.SourceColumns;

/** Where the types of columns read from text come from, which decides how freely values convert. */
public enum TypeOrigin {
  /** Values convert as in a cast. */
  DECLARED,
  /**
   * From an earlier child that did not infer them, or from a checkpoint that does not say. Values
   * convert as in a cast, except that a date drops no time of day.
   */
  INHERITED,
  /** A value that the type would change is a bad record. */
  INFERRED;

  /** The origin of columns that the source's options do not declare. */
  public static TypeOrigin ofUndeclared(SourceColumns columns) {
    return columns.inferred() ? INFERRED : INHERITED;
  }
}
