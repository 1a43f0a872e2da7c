package dev.segue.formats;

import dev.segue.spi.source.Projection;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.StructType;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/**
 * A format whose records are found by reading from the start: JSON, CSV and Avro. Each is a Java
 * record of all the options that decide how it parses.
 */
public interface RecordFormat extends Serializable {
  /**
   * The union of the files' columns, stored or inferred, with numbers widened.
   *
   * @param paths the files, in the order of reading
   */
  StructType schemaOf(Storage storage, List<String> paths) throws IOException;

  /** The same, with what else the files say of them. */
  default SourceColumns columnsOf(Storage storage, List<String> paths) throws IOException {
    return SourceColumns.of(schemaOf(storage, paths));
  }

  /**
   * Opens a reader, which then owns the file.
   *
   * @param name how positions and messages name the file
   * @param from {@link Cursor#START}, or where an earlier reader stood in these bytes, or in a
   *     first part of them
   * @throws UnfinishedFileException if the file ends within its header
   */
  RecordReader open(InputFile file, String name, Cursor from, Projection projection)
      throws IOException;

  /**
   * Opens a reader that may save time by checking only the columns that it gives. It counts records
   * as {@link #open} does, and gives all the rows of that, but may also give a row for a bad
   * record, and miscount lines. Its fingerprint means nothing.
   */
  default RecordReader skim(InputFile file, String name, Cursor from, Projection projection)
      throws IOException {
    return open(file, name, from, projection);
  }

  /**
   * Whether columns are found by their names, and not by their order. One that a file lacks is then
   * null.
   */
  default boolean matchesByName() {
    return true;
  }
}
