package dev.segue.benchmarks;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the workloads share: the work folder, the data kept there, the broker and the builds. */
final class Bench implements AutoCloseable {
  static final Path ROOT = Path.of(System.getProperty("segue.root", "."));

  private final Options options;
  private final Path folder;
  private final Database database;
  private final Set<List<String>> built = new HashSet<>();
  private @Nullable Topics topics;
  private @Nullable EmbeddedPostgres postgres;

  /** Writes the rows between two positions to a file. */
  @FunctionalInterface
  interface Slice {
    void write(long from, long to, Path file);
  }

  Bench(Options options) throws IOException {
    this.options = options;
    folder = Files.createDirectories(options.work().resolve("scale-" + options.scale()));
    database = new Database(folder.resolve("spill"));
  }

  /** A full-size count, at this scale. */
  long scaled(long count) {
    return Math.max(1, Math.round(count * options.scale()));
  }

  Options options() {
    return options;
  }

  Path folder() {
    return folder;
  }

  Database database() {
    return database;
  }

  Topics topics() throws IOException {
    if (topics == null) {
      topics = new Topics(folder.resolve("broker"));
    }
    return topics;
  }

  EmbeddedPostgres postgres() throws IOException {
    if (postgres == null) {
      postgres = EmbeddedPostgres.builder().setServerConfig("wal_level", "logical").start();
    }
    return postgres;
  }

  /** A folder of equal files in time order, made at first use. */
  Path files(String name, String extension, int files, long rows, Slice slice) throws IOException {
    Path kept = folder.resolve("data").resolve(name);
    if (Files.notExists(kept)) {
      Path partial = Folders.fresh(kept.resolveSibling(kept.getFileName() + ".partial"));
      IntFunction<Path> file =
          index -> partial.resolve(String.format(Locale.ROOT, "part-%04d.%s", index, extension));
      IntStream.range(0, files)
          .parallel()
          .forEach(
              index ->
                  slice.write(rows * index / files, rows * (index + 1) / files, file.apply(index)));
      // Spark reads files in the order of these times.
      Instant first = Instant.now().minusSeconds(files);
      for (int index = 0; index < files; index++) {
        Files.setLastModifiedTime(file.apply(index), FileTime.from(first.plusSeconds(index)));
      }
      Files.move(partial, kept);
    }
    return kept;
  }

  /** A topic of events, made at first use. */
  String topic(String name, String events) throws IOException, InterruptedException {
    Path note = Files.createDirectories(folder.resolve("data")).resolve(name + ".topic");
    if (Files.notExists(note)) {
      Files.writeString(note, topics().fill(database, events));
    }
    return Files.readString(note);
  }

  /** Runs a build command, off the clock, unless it has run already. */
  void buildOnce(String... command) throws IOException {
    if (built.add(List.of(command))) {
      execute(command);
    }
  }

  /** Runs a command off the clock. */
  void execute(String... command) throws IOException {
    Path log = folder.resolve("build.log");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException("`" + String.join(" ", command) + "` failed. See " + log);
    }
  }

  @Override
  public void close() throws IOException {
    try (database;
        EmbeddedPostgres server = postgres) {
      if (topics != null) {
        topics.close();
      }
    }
  }
}
