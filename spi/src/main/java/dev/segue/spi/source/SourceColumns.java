package dev.segue.spi.source;

import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;
import dev.segue.spi.type.StructType;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A source's columns, as the checkpoint keeps them.
 *
 * @param fromFolders those that {@code key=value} folders give
 * @param unsupported why each stored column that the schema leaves out cannot be read
 * @param key the columns of a table's primary key, if the source found one
 * @param inheritedOptions the parsing options that came with inherited columns
 * @param inferred whether their types were guessed from text, by this source or by the child that
 *     it inherits from
 * @param notes whatever else their format needs to read them, such as defaults. They are never
 *     inherited
 */
public record SourceColumns(
    StructType schema,
    List<String> fromFolders,
    Map<String, String> unsupported,
    @Property(value = "", orElse = "[]") List<String> key,
    @Property(value = "", orElse = "{}") Map<String, String> inheritedOptions,
    @Property(value = "", orElse = "false") boolean inferred,
    @Nullable Node notes)
    implements Serializable {
  public SourceColumns(
      StructType schema,
      List<String> fromFolders,
      Map<String, String> unsupported,
      List<String> key) {
    this(schema, fromFolders, unsupported, key, Map.of(), false, null);
  }

  public SourceColumns(
      StructType schema, List<String> fromFolders, Map<String, String> unsupported) {
    this(schema, fromFolders, unsupported, List.of());
  }

  public SourceColumns withNotes(@Nullable Node given) {
    return new SourceColumns(
        schema, fromFolders, unsupported, key, inheritedOptions, inferred, given);
  }

  public SourceColumns withInferred(boolean given) {
    return new SourceColumns(schema, fromFolders, unsupported, key, inheritedOptions, given, notes);
  }

  /** Columns that an earlier child gives, with its {@link SourceDefinition#parsingOptions}. */
  public static SourceColumns inherited(StructType schema, Map<String, String> options) {
    return new SourceColumns(schema, List.of(), Map.of(), List.of(), options, false, null);
  }

  public static SourceColumns of(StructType schema) {
    return new SourceColumns(schema, List.of(), Map.of());
  }
}
