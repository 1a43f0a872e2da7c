package dev.segue.integration.iceberg;

import dev.segue.api.DataStreamReader;
import dev.segue.api.DataStreamWriter;
import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.api.Trigger;
import dev.segue.integration.StorageHooks;
import dev.segue.integration.engine.TwiceThroughBytes;
import dev.segue.job.run.TestHooks;
import dev.segue.storage.Storage;
import dev.segue.storage.Stores;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * Gives each test a session and a table's folder. Iceberg's own Hadoop tables stand for another
 * engine.
 */
abstract class IcebergTestBase {
  static final HadoopTables OTHER_ENGINE = new HadoopTables(new Configuration());

  Session session = Session.builder().threads(2).build();
  private final AtomicInteger inputFiles = new AtomicInteger();
  Path folder;
  Path table;

  @BeforeEach
  void placeTable(@TempDir Path temporary) {
    folder = temporary;
    table = folder.resolve("table");
  }

  @AfterEach
  void closeSession() {
    session.close();
  }

  /** Where the table is, as options of a source or a sink. */
  Map<String, Object> address() {
    return Map.of("path", table.toString());
  }

  /** Has later queries send their tasks through bytes, and run each twice. */
  void moveToCluster() {
    session.close();
    session = Session.builder().master(TwiceThroughBytes.MASTER).build();
  }

  Table library() {
    return OTHER_ENGINE.load(table.toString());
  }

  /** Adds a file to an input, with single quotes standing for JSON's double ones. */
  void add(String input, Stream<String> lines) throws IOException {
    Path file =
        Files.createDirectories(folder.resolve(input))
            .resolve(inputFiles.incrementAndGet() + ".json");
    Files.write(file, lines.map(line -> line.replace('\'', '"')).toList());
  }

  void addIds(String input, long from, long to) throws IOException {
    add(input, LongStream.range(from, to).mapToObj(id -> "{'id': " + id + "}"));
  }

  /** An input, of which each file is a batch. */
  Dataset<Row> input(String name, String schema) {
    return session
        .readStream()
        .schema(schema)
        .option("maxFilesPerTrigger", 1)
        .json(folder.resolve(name).toString());
  }

  DataStreamWriter<Row> writer(Dataset<Row> rows, String checkpoint) {
    DataStreamWriter<Row> writer =
        rows.writeStream()
            .format("iceberg")
            .option("checkpointLocation", folder.resolve("checkpoints/" + checkpoint))
            .trigger(Trigger.availableNow());
    address().forEach(writer::option);
    return writer;
  }

  /** Commits some rows, as the next batch of the query of their schema. */
  void append(String schema, String... lines) throws IOException {
    String name = "in" + schema.hashCode();
    add(name, Stream.of(lines));
    writer(input(name, schema), name).start().awaitTermination();
  }

  void appendIds(long... ids) throws IOException {
    append(
        "id bigint",
        LongStream.of(ids).mapToObj(id -> "{'id': " + id + "}").toArray(String[]::new));
  }

  DataStreamReader reader() {
    DataStreamReader reader = session.readStream().format("iceberg");
    address().forEach(reader::option);
    return reader;
  }

  /** The rows that are new since the last call. */
  List<Row> follow(Dataset<Row> stream) {
    return run(stream, "following");
  }

  List<Row> snapshot() {
    return run(reader().load(), UUID.randomUUID().toString());
  }

  List<Row> run(Dataset<Row> stream, String checkpoint) {
    List<Row> rows = new ArrayList<>();
    stream
        .writeStream()
        .option("checkpointLocation", folder.resolve("checkpoints/" + checkpoint))
        .foreachBatch((batch, batchId) -> rows.addAll(batch.collectAsList()))
        .trigger(Trigger.availableNow())
        .start()
        .awaitTermination();
    return rows;
  }

  static List<Long> ids(List<Row> rows) {
    return rows.stream().map(row -> ((Number) row.get("id")).longValue()).toList();
  }

  static List<Long> range(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  static List<FileScanTask> filesOf(Table table) throws IOException {
    try (CloseableIterable<FileScanTask> tasks = table.newScan().includeColumnStats().planFiles()) {
      return StreamSupport.stream(tasks.spliterator(), false).toList();
    }
  }

  static List<Path> filesBelow(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }

  /** Stands between a run and its storage. */
  interface Interceptor {
    Object call(String method, Object[] arguments, Callable<Object> real) throws Exception;
  }

  static TestHooks intercepting(Interceptor interceptor) {
    return new StorageHooks(
        properties -> {
          Storage real = Stores.open(properties);
          return (Storage)
              Proxy.newProxyInstance(
                  Storage.class.getClassLoader(),
                  new Class<?>[] {Storage.class},
                  (proxy, method, arguments) ->
                      interceptor.call(
                          method.getName(),
                          arguments,
                          () -> {
                            try {
                              return method.invoke(real, arguments);
                            } catch (InvocationTargetException e) {
                              throw (Exception) e.getCause();
                            }
                          }));
        },
        false);
  }
}
