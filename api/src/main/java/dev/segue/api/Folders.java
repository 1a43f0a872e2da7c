package dev.segue.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.error.Failures;
import dev.segue.storage.FileInfo;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import dev.segue.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the API itself does with files: it keeps the definitions of tables, and empties folders that
 * are overwritten.
 */
record Folders(Map<String, String> hadoop) {
  private interface Work<T> {
    T on(Storage storage, String path) throws IOException;
  }

  boolean exists(String path) {
    return at(path, (storage, resolved) -> storage.stat(resolved).isPresent());
  }

  Optional<String> read(String file) {
    return at(
        file,
        (storage, path) ->
            storage.stat(path).isEmpty()
                ? Optional.empty()
                : Optional.of(new String(storage.readAll(path), UTF_8)));
  }

  /** Returns false if the file was there already. */
  boolean create(String file, String content) {
    return at(file, (storage, path) -> storage.createExclusive(path, content.getBytes(UTF_8)));
  }

  List<String> namesIn(String folder) {
    return at(folder, (storage, path) -> storage.list(path).stream().map(FileInfo::name).toList());
  }

  /**
   * Runs a write, and then deletes what the folder held before. So a write that fails loses
   * nothing, and one may read the old files.
   */
  void replace(String folder, Runnable write) {
    at(
        folder,
        (storage, path) -> {
          List<FileInfo> old = new ArrayList<>();
          if (storage.stat(path).filter(FileInfo::isFolder).isPresent()) {
            addContents(storage, path, old);
          }
          write.run();
          for (FileInfo entry : old) {
            if (!entry.isFolder() || isLink(entry) || storage.list(entry.path()).isEmpty()) {
              storage.delete(entry.path());
            }
          }
          return old;
        });
  }

  /** Adds each folder after what it holds. What a link leads to is not the folder's. */
  private static void addContents(Storage storage, String folder, List<FileInfo> into)
      throws IOException {
    for (FileInfo child : storage.list(folder)) {
      if (child.isFolder() && !isLink(child)) {
        addContents(storage, child.path(), into);
      }
      into.add(child);
    }
  }

  private static boolean isLink(FileInfo entry) {
    return !StoragePaths.isRemote(entry.path()) && Files.isSymbolicLink(Path.of(entry.path()));
  }

  private <T> T at(String path, Work<T> work) {
    return AnalysisException.translating(
        () -> {
          try (Storage storage = Stores.open(hadoop)) {
            return work.on(
                storage, StoragePaths.resolve(Path.of("").toAbsolutePath().toString(), path));
          } catch (IOException e) {
            throw Failures.explain(e);
          }
        });
  }
}
