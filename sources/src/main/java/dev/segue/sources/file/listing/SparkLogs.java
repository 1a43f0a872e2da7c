package dev.segue.sources.file.listing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.text.Numbers;
import dev.segue.storage.FileInfo;
import dev.segue.storage.InputFile;
import dev.segue.storage.PartitionNames;
import dev.segue.storage.StoragePaths;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Reads the logs in which Spark's file sink names the files of its committed batches. The other
 * files in such a folder are left from failed tasks.
 */
final class SparkLogs {
  static final String FOLDER = "_spark_metadata";
  private static final String COMPACT = ".compact";

  private final ConnectorContext context;
  private final Map<String, Log> byFolder = new HashMap<>();

  SparkLogs(ConnectorContext context) {
    this.context = context;
  }

  /** One output folder's committed files. */
  static final class Log {
    private final String folder;

    /** The paths as written, by their last part. The folder may have moved since. */
    private final Map<String, Set<String>> pathsByName = new HashMap<>();

    private long nextBatch;

    private Log(String folder) {
      this.folder = folder;
    }

    /** The names below the folder of the committed files that are not among those found. */
    List<String> namesMissingFrom(List<ListedFile> found) {
      Set<String> present = new HashSet<>();
      found.forEach(file -> present.add(StoragePaths.name(file.name())));
      List<String> missing = new ArrayList<>();
      pathsByName.forEach(
          (name, paths) -> {
            if (!present.contains(name)) {
              paths.forEach(path -> missing.add(withPartitionFolders(path)));
            }
          });
      return missing;
    }

    private static String withPartitionFolders(String path) {
      String above = StoragePaths.parent(path);
      while (StoragePaths.name(above).contains("=")) {
        above = StoragePaths.parent(above);
      }
      return path.substring(StoragePaths.child(above, "").length());
    }

    boolean holds(String path) {
      String below = path.substring(folder.length());
      return pathsByName.getOrDefault(StoragePaths.name(path), Set.of()).stream()
          .anyMatch(written -> written.endsWith(below));
    }
  }

  /** The log of a folder, if one has been read. */
  Optional<Log> known(String folder) {
    return Optional.ofNullable(byFolder.get(folder));
  }

  /** The log of an output folder. Only the batches since the last call are read. */
  Log read(String folder) throws IOException {
    Log log = byFolder.computeIfAbsent(folder, Log::new);
    String logFolder = StoragePaths.child(folder, FOLDER);
    Set<String> names = new HashSet<>();
    long last = -1;
    long lastCompact = -1;
    for (FileInfo file : context.storage().list(logFolder)) {
      long batch = Numbers.parseLong(file.name().replace(COMPACT, ""));
      names.add(file.name());
      last = Math.max(last, batch);
      lastCompact = file.name().endsWith(COMPACT) ? Math.max(lastCompact, batch) : lastCompact;
    }
    if (lastCompact >= log.nextBatch) {
      log.pathsByName.clear();
      log.nextBatch = lastCompact;
    }
    for (; log.nextBatch <= last; log.nextBatch++) {
      String name = log.nextBatch + (log.nextBatch == lastCompact ? COMPACT : "");
      String file = StoragePaths.child(logFolder, name);
      if (!names.contains(name)) {
        throw unusable(file, "is missing");
      }
      readBatch(file, log);
    }
    return log;
  }

  private void readBatch(String path, Log log) throws IOException {
    try (InputFile file = context.storage().open(path);
        BufferedReader lines =
            new BufferedReader(new InputStreamReader(file.streamFrom(0), UTF_8))) {
      if (!"v1".equals(lines.readLine())) {
        throw unusable(path, "does not start with the version `v1`");
      }
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (!line.isBlank() && !apply(line, log)) {
          throw unusable(path, "is damaged");
        }
      }
    }
  }

  private static boolean apply(String line, Log log) {
    Node entry;
    try {
      entry = NodeJson.parse(line);
    } catch (SegueException e) {
      return false;
    }
    if (!(entry instanceof Node.Entries fields && fields.get("path") instanceof Node.Scalar uri)) {
      return false;
    }
    String path = "/" + PartitionNames.decode(uri.text());
    Set<String> paths =
        log.pathsByName.computeIfAbsent(StoragePaths.name(path), unused -> new HashSet<>(2));
    if (fields.get("action") instanceof Node.Scalar action && action.text().equals("delete")) {
      paths.remove(path);
    } else {
      paths.add(path);
    }
    return true;
  }

  private SegueException unusable(String file, String problem) {
    return new SegueException(
            "Spark's log file `"
                + context.display(file)
                + "` "
                + problem
                + ", so it is not known which files were committed.")
        .withNote("Restore it, or move `" + FOLDER + "` away to read every file there.");
  }
}
