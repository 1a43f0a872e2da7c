package dev.segue.integration.cases;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** The working folder of one case. */
record CaseFolder(Path root) {
  Path path(String name) {
    return root.resolve(name);
  }

  /** The path of a file that is about to be written, with its folder made. */
  Path place(String name) throws IOException {
    Files.createDirectories(path(name).getParent());
    return path(name);
  }

  /** The files below a folder that a reader would take, by name. */
  List<Path> visibleFiles(String name) throws IOException {
    Path folder = path(name);
    return below(folder).stream()
        .filter(
            file ->
                Files.isRegularFile(file)
                    && !folder.relativize(file).toString().matches("(.*/)?[._].*"))
        .toList();
  }

  List<JsonNode> rows(String name) throws IOException {
    List<JsonNode> rows = new ArrayList<>();
    for (Path file : visibleFiles(name)) {
      rows.addAll(JsonRows.lines(Files.readString(file)));
    }
    return rows;
  }

  /** Copies contents alone, since the source may be read-only. */
  void copy(Path source, String to) throws IOException {
    for (Path file : below(source.toRealPath())) {
      if (Files.isRegularFile(file)) {
        Files.write(
            place(Path.of(to).resolve(source.toRealPath().relativize(file)).toString()),
            Files.readAllBytes(file));
      }
    }
  }

  void gzip(String from, String to) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(place(to)))) {
      Files.copy(path(from), out);
    }
  }

  void delete(String name) throws IOException {
    List<Path> paths = below(path(name).toRealPath());
    for (int i = paths.size() - 1; i >= 0; i--) {
      Files.delete(paths.get(i));
    }
  }

  private static List<Path> below(Path path) throws IOException {
    if (Files.notExists(path)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(path)) {
      return paths.sorted().toList();
    }
  }
}
