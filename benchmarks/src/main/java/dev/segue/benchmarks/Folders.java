package dev.segue.benchmarks;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Helpers that work on a folder with all that it holds. */
final class Folders {
  private Folders() {}

  /** Makes a folder, or empties it. */
  static Path fresh(Path folder) throws IOException {
    delete(folder);
    return Files.createDirectories(folder);
  }

  static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> paths = Files.walk(folder)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }

  /** Reads every file below a path, which leaves them in the page cache. */
  static void readThrough(Path folder) throws IOException {
    try (Stream<Path> files =
        Files.find(folder, Integer.MAX_VALUE, (path, kind) -> kind.isRegularFile())) {
      for (Path file : files.toList()) {
        Files.copy(file, OutputStream.nullOutputStream());
      }
    }
  }

  /** Counts what is not a folder, at any depth. */
  static long countFiles(Path folder) throws IOException {
    try (Stream<Path> paths =
        Files.find(folder, Integer.MAX_VALUE, (path, kind) -> !kind.isDirectory())) {
      return paths.count();
    }
  }
}
