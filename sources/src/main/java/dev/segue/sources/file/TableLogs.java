package dev.segue.sources.file;

import dev.segue.storage.FileInfo;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Recognises the folders of table formats, which also hold files that are no longer part of the
 * table.
 */
final class TableLogs {
  private static final String DELTA = "_delta_log";
  private static final String HUDI = ".hoodie";
  private static final String ICEBERG = "metadata";

  /** The names that their logs have. */
  static final List<String> FOLDERS = List.of(DELTA, HUDI, ICEBERG);

  private TableLogs() {}

  /** The kind of table that a folder is the log of, with its article. */
  static Optional<String> kindOf(Storage storage, FileInfo folder) throws IOException {
    return switch (folder.name()) {
      case DELTA -> Optional.of("a Delta");
      case HUDI -> Optional.of("a Hudi");
      case ICEBERG ->
          storage.list(folder.path()).stream()
                  .map(FileInfo::name)
                  .anyMatch(
                      name -> name.contains(".metadata.json") || name.equals("version-hint.text"))
              ? Optional.of("an Iceberg")
              : Optional.empty();
      default -> Optional.empty();
    };
  }
}
