package dev.segue.formats.text;

import dev.segue.spi.option.Node;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.StructType;

/** Where the types of a text file's columns come from, which decides how freely values convert. */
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

  private static final String NOTE = "inferred";

  /** Columns with a note that they were inferred, which the checkpoint keeps. */
  public static SourceColumns inferred(StructType schema) {
    return SourceColumns.of(schema).withNotes(Node.Entries.EMPTY.with(NOTE, Node.scalar(true)));
  }

  /** The origin of columns that the source's options do not declare. */
  public static TypeOrigin ofUndeclared(SourceColumns columns) {
    return columns.notes() instanceof Node.Entries notes && notes.get(NOTE) != null
        ? INFERRED
        : INHERITED;
  }
}
