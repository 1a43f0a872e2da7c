package dev.segue.formats.avro;

import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.Property;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Avro's schema resolution needs to know of the columns, beyond their types. A checkpoint
 * keeps it with them.
 *
 * @param notes by a column's path, such as {@code pay.member0.last4}, in lower case
 * @param isExact whether the columns were made from it, and not declared
 */
public record ReaderSchema(Map<String, Note> notes, boolean isExact) implements Serializable {
  /** Nothing but the columns' names and types is known. */
  public static final ReaderSchema NONE = new ReaderSchema(Map.of(), false);

  /**
   * What is known of one column or field.
   *
   * @param aliases its other names
   * @param fallback its default, as {@link Defaults#describe} gives it
   * @param branches the names that each branch of its union has had, without null
   */
  public record Note(
      @Property(value = "", orElse = "[]") List<String> aliases,
      @Nullable String fallback,
      @Property(value = "", orElse = "[]") List<List<String>> branches)
      implements Serializable {
    static final Note NONE = new Note(List.of(), null, List.of());
  }

  /** Reads the notes that {@link AvroColumns} gave its columns. */
  public static ReaderSchema of(@Nullable Node notes) {
    return notes == null ? NONE : NodeReader.read(notes, ReaderSchema.class);
  }

  /** The same notes as mere hints, for declared columns, which may be laid out otherwise. */
  public ReaderSchema asHints() {
    return new ReaderSchema(notes, false);
  }

  Note at(String path) {
    return notes.getOrDefault(path.toLowerCase(Locale.ROOT), Note.NONE);
  }
}
