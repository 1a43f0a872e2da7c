package dev.segue.sinks.file;

import dev.segue.spi.connector.Resources;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkTasks;
import dev.segue.spi.sink.SinkWriter;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.LocalStorage;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Drives a JSON sink by hand, and reads its folder. */
abstract class FileSinkTestBase {
  static final StructType SCHEMA = TypeParser.parseSchema("id int, k string");
  static final String BY_K = ", 'partitionBy': 'k'";

  @TempDir Path folder;
  Storage storage = new LocalStorage();
  final List<String> warnings = new ArrayList<>();
  OutputMode mode = OutputMode.APPEND;
  StructType schema = SCHEMA;
  Instant now = Instant.parse("2025-01-01T00:00:00Z");

  int parallelism = 1;
  int tasksRun;

  final class Context implements SinkContext, Worker {
    @Override
    public SinkTasks tasks() {
      SinkTasks direct = SinkContext.super.tasks();
      return new SinkTasks() {
        @Override
        public int parallelism() {
          return parallelism;
        }

        @Override
        public <R extends Serializable> List<R> run(List<? extends Task<R>> tasks)
            throws IOException {
          tasksRun += tasks.size();
          return direct.run(tasks);
        }
      };
    }

    @Override
    public StructType schema() {
      return schema;
    }

    @Override
    public OutputMode outputMode() {
      return mode;
    }

    @Override
    public Kernel compile(Expression expression) {
      throw new AssertionError("a file sink has no expressions");
    }

    @Override
    public Storage storage() {
      return storage;
    }

    @Override
    public Resources resources() {
      return new Resources();
    }

    @Override
    public Clock clock() {
      return ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
    }

    @Override
    public String resolve(String path) {
      return StoragePaths.resolve(folder.toString(), path);
    }

    @Override
    public String display(String path) {
      return StoragePaths.name(path);
    }

    @Override
    public void warn(String message) {
      warnings.add(message);
    }
  }

  Sink sink(String options) {
    Node tree = NodeJson.parse(("{'path': 'out'" + options + "}").replace('\'', '"'));
    return (Sink)
        new JsonSinkDefinition()
            .create(NodeReader.read(tree, FileSinkOptions.class), new Context());
  }

  /** Rows that count up from an id, with these values of {@code k}. */
  static Batch rows(int firstId, String... keys) {
    return Batch.of(
        SCHEMA,
        IntStream.range(0, keys.length)
            .mapToObj(i -> Arrays.<Object>asList(firstId + i, keys[i]))
            .toList());
  }

  /** Starts a run as recovery does. */
  static SinkWriter.Factory start(Sink sink, String query, long epoch, List<String> committed)
      throws IOException {
    sink.start(new Sink.Run(query, epoch, -1, null));
    sink.commit(Sink.Commit.ofStaged(0, committed));
    sink.discardUncommitted();
    return sink.writers().orElseThrow();
  }

  List<String> stage(SinkWriter.Factory writers, long batchId, int task, Batch rows)
      throws IOException {
    try (SinkWriter writer = writers.open(new Context(), batchId, task)) {
      writer.write(rows);
      return writer.finish().stream().toList();
    }
  }

  void run(String query, String options, Batch rows) throws IOException {
    Sink sink = sink(options);
    sink.check(query);
    sink.commit(Sink.Commit.ofStaged(0, stage(start(sink, query, 1, List.of()), 0, 0, rows)));
  }

  List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile)
          .map(folder.resolve("out")::relativize)
          .sorted()
          .toList();
    }
  }

  List<Path> visible() throws IOException {
    return files().stream().filter(file -> !file.startsWith("_segue")).toList();
  }

  List<Path> staged() throws IOException {
    return files().stream()
        .filter(
            file ->
                file.startsWith("_segue") && !file.toString().matches(".*\\.(wrote|batch-\\d+)"))
        .toList();
  }

  List<String> lines() throws IOException {
    List<String> lines = new ArrayList<>();
    for (Path file : visible()) {
      lines.addAll(Files.readAllLines(folder.resolve("out").resolve(file)));
    }
    return lines;
  }

  List<Integer> ids() throws IOException {
    return lines().stream()
        .map(line -> Integer.valueOf(line.replaceFirst("\\{\"id\":(\\d+).*", "$1")))
        .toList();
  }
}
