package dev.segue.sources.file.listing;

import dev.segue.storage.FileInfo;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the folders of table formats, which also hold files that are no longer part of the
 * table.
 */
public final class TableLogs {
  private static final String DELTA = "_delta_log";
  private static final String HUDI = ".hoodie";
  private static final String ICEBERG = "metadata";

  /** The names that their logs have. */
  static final List<String> FOLDERS = List.of(DELTA, HUDI, ICEBERG);

  private TableLogs() {}

  /**
   * A format of tables.
   *
   * @param name with its article
   * @param source the source that reads it, if Segue has one
   */
  record Kind(String name, @Nullable String source) {}

  /** The source that reads a folder, if that is a table which Segue can read. */
  public static Optional<String> sourceOf(Storage storage, String folder) throws IOException {
    for (String name : FOLDERS) {
      Optional<FileInfo> log =
          storage.stat(StoragePaths.child(folder, name)).filter(FileInfo::isFolder);
      Optional<String> source =
          log.isPresent() ? kindOf(storage, log.get()).map(Kind::source) : Optional.empty();
      if (source.isPresent()) {
        return source;
      }
    }
    return Optional.empty();
  }

  /** The kind of table that a folder is the log of. */
  static Optional<Kind> kindOf(Storage storage, FileInfo folder) throws IOException {
    return switch (folder.name()) {
      case DELTA -> Optional.of(new Kind("a Delta", "delta"));
      case HUDI -> Optional.of(new Kind("a Hudi", null));
      case ICEBERG ->
          storage.list(folder.path()).stream()
                  .map(FileInfo::name)
                  .anyMatch(
                      name -> name.contains(".metadata.json") || name.equals("version-hint.text"))
              ? Optional.of(new Kind("an Iceberg", "iceberg"))
              : Optional.empty();
      default -> Optional.empty();
    };
  }
}
