package dev.segue.formats.parquet;

/**
 * A field's repetition and definition levels.
 *
 * @param repetition how many lists and maps enclose it
 * @param slot the least definition level at which its vector has an entry, null or not
 * @param definition the least definition level at which it is not null
 */
public record FieldLevels(int repetition, int slot, int definition) {
  public static final FieldLevels ROOT = new FieldLevels(0, 0, 0);

  public FieldLevels optional() {
    return new FieldLevels(repetition, slot, definition + 1);
  }

  /** The place of the elements of a list that stands here. */
  public FieldLevels repeated() {
    return new FieldLevels(repetition + 1, definition + 1, definition + 1);
  }
}
