package dev.segue.integration.delta;

import static dev.segue.integration.delta.HandWrittenTable.PROTOCOL;
import static dev.segue.integration.delta.HandWrittenTable.field;
import static dev.segue.integration.delta.HandWrittenTable.mapped;
import static dev.segue.integration.delta.HandWrittenTable.metadata;
import static dev.segue.integration.delta.HandWrittenTable.protocol;
import static dev.segue.integration.delta.HandWrittenTable.remove;
import static dev.segue.integration.delta.HandWrittenTable.schema;
import static dev.segue.integration.delta.HandWrittenTable.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.segue.api.DataStreamWriter;
import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.Trigger;
import dev.segue.connectors.delta.sink.DeltaSinkDefinition;
import dev.segue.integration.StorageHooks;
import dev.segue.job.run.TestHooks;
import dev.segue.storage.Storage;
import dev.segue.storage.StorageUnavailableException;
import dev.segue.storage.Stores;
import dev.segue.testkit.SinkContract;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeltaSinkTest extends DeltaTestBase {
  private static final String EVERY_THIRD = "'delta.checkpointInterval': '3'";

  /** Stands between a query and one method of its storage. */
  private interface Interceptor {
    Object intercept(String path, Callable<Object> call) throws Exception;
  }

  @ParameterizedTest
  @ValueSource(strings = {"0s", "1h"})
  void keepsTheRulesOfASink(String publishEvery) {
    SinkContract.of(
            new DeltaSinkDefinition(),
            Map.of("path", table.root(), "partitionBy", "text", "publishEvery", publishEvery))
        .verify(() -> ids(snapshot()));
  }

  @Test
  void twoQueriesCreateAndWriteOneTableAtOnce() throws IOException {
    DataStreamWriter<Row> one = writer("a", 0, 15);
    DataStreamWriter<Row> other = writer("b", 15, 30);

    CyclicBarrier both = new CyclicBarrier(2);
    AtomicInteger conflicts = new AtomicInteger();
    TestHooks racing =
        around(
            "createExclusive",
            (path, call) -> {
              // Both try to create the table, and then both try the first append.
              if (List.of(table.commitFile(0), table.commitFile(1)).contains(Path.of(path))) {
                both.await(1, TimeUnit.MINUTES);
              }
              Object isNew = call.call();
              conflicts.addAndGet(isNew.equals(false) && path.contains("_delta_log") ? 1 : 0);
              return isNew;
            });

    CompletableFuture<Void> first =
        CompletableFuture.runAsync(
            () -> one.option(TestHooks.OPTION, racing).start().awaitTermination());
    other.option(TestHooks.OPTION, racing).start().awaitTermination();
    first.join();

    assertThat(conflicts).hasValueGreaterThanOrEqualTo(2);
    assertThat(ids(snapshot())).containsExactlyInAnyOrderElementsOf(range(0, 30));
    assertThat(table.commitFile(30)).exists();
    assertThat(table.commitFile(31)).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"lost request", "lost answer", "repeated request"})
  void aCommitWhoseOutcomeIsUnknownCountsOnce(String fault) throws IOException {
    AtomicBoolean hasFailed = new AtomicBoolean();
    TestHooks failing =
        around(
            "createExclusive",
            (path, call) -> {
              if (!path.equals(table.commitFile(2).toString()) || hasFailed.getAndSet(true)) {
                return call.call();
              } else if (!fault.equals("lost request")) {
                call.call();
              }
              if (fault.equals("repeated request")) {
                return call.call();
              }
              throw new StorageUnavailableException("the store does not answer", null);
            });

    writer("a", 0, 3).option(TestHooks.OPTION, failing).start().awaitTermination();

    assertThat(hasFailed).isTrue();
    assertThat(ids(snapshot())).containsExactly(0L, 1L, 2L);
    assertThat(table.commitFile(4)).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0s", "1h"})
  void aVacuumAfterACrashCannotLoseFilesThatWereAboutToBeCommitted(String publishEvery)
      throws IOException {
    DataStreamWriter<Row> writer = writer("a", 0, 1).option("publishEvery", publishEvery);
    table.create("id bigint");
    TestHooks crashing =
        around(
            "createExclusive",
            (path, call) -> {
              if (path.equals(table.commitFile(1).toString())) {
                throw new IOException("the power is cut");
              }
              return call.call();
            });
    assertThatThrownBy(() -> writer.option(TestHooks.OPTION, crashing).start().awaitTermination())
        .hasMessageContaining("the power is cut");
    File[] orphans = table.root().toFile().listFiles(File::isFile);
    assertThat(orphans).hasSize(1).allMatch(File::delete);

    writer.option(TestHooks.OPTION, TestHooks.NONE).start().awaitTermination();

    assertThat(ids(snapshot())).containsExactly(0L);
    try (Stream<Path> staged = Files.walk(table.root().resolve("_segue"))) {
      assertThat(staged).noneMatch(file -> file.toString().endsWith(".staged"));
    }
  }

  @Test
  void checkpointsReplaceTheCommitsThatHaveExpired() throws IOException {
    writer("a", 0, 12).start().awaitTermination();
    for (String name : table.logFiles()) {
      Files.setLastModifiedTime(
          table.root().resolve("_delta_log/" + name),
          FileTime.from(Instant.now().minus(Duration.ofDays(31))));
    }
    Path staleChecksum = Files.createFile(table.root().resolve("_delta_log/._last_checkpoint.crc"));

    writer("a", 12, 21).start().awaitTermination();

    assertThat(table.logFiles())
        .startsWith("%020d.checkpoint.parquet".formatted(10))
        .contains("%020d.checkpoint.parquet".formatted(20));
    assertThat(table.root().resolve("_delta_log/_last_checkpoint"))
        .content()
        .contains("\"version\":20");
    assertThat(staleChecksum).doesNotExist();
    assertThat(ids(snapshot())).containsExactlyInAnyOrderElementsOf(range(0, 21));
  }

  @Test
  void aCheckpointThatAnotherWriterPublishesFirstStands() throws IOException {
    table.commit(PROTOCOL, metadata(schema("id bigint"), "", EVERY_THIRD), table.file("a", -1));
    Path checkpoint = table.root().resolve("_delta_log/%020d.checkpoint.parquet".formatted(3));
    TestHooks racing =
        around(
            "move",
            (path, call) -> {
              if (path.contains("_delta_log") && !Files.exists(checkpoint)) {
                Files.copy(Path.of(path), checkpoint);
              }
              return call.call();
            });

    writer("a", 0, 4).option(TestHooks.OPTION, racing).start().awaitTermination();

    assertThat(checkpoint).exists();
    assertThat(ids(snapshot())).containsExactlyInAnyOrderElementsOf(range(-1, 4));
  }

  @Test
  void aCheckpointThatCannotReadTheWholeLogDoesNotAppear() throws IOException {
    table.commit(PROTOCOL, metadata(schema("id bigint"), "", EVERY_THIRD), table.file("a", -1));
    AtomicBoolean hasFailed = new AtomicBoolean();
    TestHooks failing =
        around(
            "open",
            (path, call) -> {
              if (path.equals(table.commitFile(0).toString())
                  && table.logFiles().stream()
                      .anyMatch(name -> name.endsWith(".tmp") || name.endsWith(".parquet"))
                  && !hasFailed.getAndSet(true)) {
                throw new StorageUnavailableException("the store does not answer", null);
              }
              return call.call();
            });

    writer("a", 0, 4).option(TestHooks.OPTION, failing).start().awaitTermination();

    assertThat(hasFailed).isTrue();
    assertThat(table.logFiles())
        .filteredOn(name -> !name.endsWith(".json"))
        .containsExactly("%020d.checkpoint.parquet".formatted(4), "_last_checkpoint");
    assertThat(ids(snapshot())).containsExactlyInAnyOrderElementsOf(range(-1, 4));
  }

  @Test
  void aCheckpointKeepsTheTombstonesOfRemovedFilesAndNotOfRestoredOnes() throws Exception {
    table
        .commit(
            PROTOCOL,
            metadata(schema("id bigint"), "", EVERY_THIRD),
            table.file("removed", -2),
            table.file("restored", -1))
        .commit(remove("removed", true), remove("restored", true))
        .commit(table.file("restored", -1));

    writer("a", 0, 4).start().awaitTermination();

    for (int version : List.of(3, 6)) {
      Path checkpoint =
          Files.copy(
              table.root().resolve("_delta_log/%020d.checkpoint.parquet".formatted(version)),
              folder.resolve(version + ".parquet"));
      try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
          ResultSet removed =
              duck.createStatement()
                  .executeQuery("select string_agg(remove.path) from '" + checkpoint + "'")) {
        assertThat(removed.next()).isTrue();
        assertThat(removed.getString(1)).isEqualTo("removed");
      }
    }
  }

  @Test
  void statisticsBoundTheRowsAndPartitionsNameTheirZone() throws IOException {
    write(
            "id bigint, k timestamp, ts timestamp, s struct<d: decimal(20,2)>, f double",
            "{'id': 1, 'k': '2025-01-01T01:00:00Z', 'ts': '1969-12-31T23:59:59.999999Z', 's': {'d': 1.5}, 'f': 'NaN'}",
            "{'id': 2, 'k': '2025-01-01T01:00:00Z', 'ts': '2025-01-01T00:00:00.000001Z', 'f': 1}")
        .partitionBy("k")
        .start()
        .awaitTermination();

    JsonNode added = table.actions(1, "add").get(0);
    assertThat(added.get("partitionValues").get("k").asText()).isEqualTo("2025-01-01T01:00:00Z");
    assertThat(added.get("stats").asText().replace('"', '\''))
        .isEqualTo(
            "{'numRecords':2,'minValues':{'id':1,'ts':'1969-12-31T23:59:59.999Z','s':{'d':1.50}},"
                + "'maxValues':{'id':2,'ts':'2025-01-01T00:00:00.001Z','s':{'d':1.50}},"
                + "'nullCount':{'id':0,'ts':0,'s':{'d':1},'f':0},'tightBounds':true}");
  }

  @Test
  void aLongPartitionValueStaysOutOfThePath() throws IOException {
    String text = "é".repeat(400);

    write("id bigint, k string", "{'id': 1, 'k': '" + text + "'}")
        .partitionBy("k")
        .start()
        .awaitTermination();

    assertThat(snapshot()).containsExactly(Row.of(1L, text));
  }

  @Test
  void anExistingTableKeepsItsMappingAndPartitions() throws IOException {
    table.commit(
        protocol("columnMapping"),
        metadata(
            struct(mapped("id", 1, "c1"), mapped("k", 2, "c2"), mapped("other", 3, "c3")),
            "'k'",
            "'delta.columnMapping.mode': 'id'"));

    write("k int, ID int", "{'ID': 1, 'k': 7}").start().awaitTermination();

    assertThat(table.actions(1, "add").get(0).get("partitionValues")).hasToString("{\"c2\":\"7\"}");
    assertThat(snapshot()).containsExactly(Row.of(1L, 7L, null));
  }

  @Test
  void aQueryGoesOnWhenTheTableGainsAColumn() throws IOException {
    table.create("id bigint");

    writer("a", 0, 3)
        .option(
            TestHooks.OPTION, beforeVersionTwo(metadata(schema("note string, id bigint"), "", "")))
        .start()
        .awaitTermination();

    assertThat(snapshot()).containsExactly(Row.of(null, 0L), Row.of(null, 1L), Row.of(null, 2L));
  }

  @Test
  void filesThatNoLongerFitTheTableStayOutOfIt() throws IOException {
    table.create("id bigint");
    DataStreamWriter<Row> writer =
        writer("a", 0, 3)
            .option(TestHooks.OPTION, beforeVersionTwo(metadata(schema("id string"), "", "")));

    assertThatThrownBy(() -> writer.start().awaitTermination())
        .hasMessageContainingAll("has changed the type of `id`", "Restore");
    assertThat(table.commitFile(3)).doesNotExist();
  }

  @Test
  void refusesRulesThatItCannotKeep() throws IOException {
    table.commit(
        protocol("", "checkConstraints"),
        metadata(schema("id bigint"), "", "'delta.constraints.positive': 'id > 0'"));
    assertRefused("id bigint", "the feature `checkConstraints`");

    table.commit(
        protocol("", "allowColumnDefaults"),
        metadata(
            struct(
                field("id", "long", true, ""), field("n", "long", true, "'CURRENT_DEFAULT': '7'")),
            "",
            ""));
    assertRefused("id bigint", "the table's default");

    table.commit(
        metadata(struct(field("id", "long", true, ""), field("n", "long", false, "")), "", ""));
    assertRefused("id bigint, n bigint", "requires a value in `n`");
    assertThat(table.commitFile(3)).doesNotExist();
  }

  @Test
  void refusesToCreateWhatReadersCouldNotUse() throws IOException {
    assertRefused("id bigint, s struct<`a b`: int>", "`s.a b`");
    assertRefused(
        "id bigint, took array<interval day>", "`took`, which is of the type interval day");
    assertThat(table.root()).doesNotExist();

    table.file("part-0.parquet", 1);
    assertRefused("id bigint", "is no Delta table, but holds `part-0.parquet`");
  }

  private void assertRefused(String schema, String reason) throws IOException {
    DataStreamWriter<Row> writer = write(schema, "{'id': 1}");
    assertThatThrownBy(() -> writer.start().awaitTermination()).hasMessageContaining(reason);
  }

  /** A query that writes some ids, one a batch, after those that it wrote before. */
  private DataStreamWriter<Row> writer(String query, int from, int to) throws IOException {
    Path in = Files.createDirectories(folder.resolve("in-" + query));
    Files.write(
        in.resolve(from + ".json"),
        range(from, to).stream().map(id -> "{\"id\": " + id + "}").toList());
    return into(
        session.readStream().schema("id bigint").option("maxRowsPerTrigger", 1).json(in.toString()),
        query);
  }

  /** A new query that writes some lines of JSON in one batch. */
  private DataStreamWriter<Row> write(String schema, String... lines) throws IOException {
    Path in =
        Files.write(
            Files.createTempFile(folder, "in", ".json"),
            Stream.of(lines).map(line -> line.replace('\'', '"')).toList());
    return into(
        session.readStream().schema(schema).json(in.toString()), UUID.randomUUID().toString());
  }

  private DataStreamWriter<Row> into(Dataset<Row> stream, String checkpoint) {
    return stream
        .writeStream()
        .format("delta")
        .option("path", table.root())
        .option("checkpointLocation", folder.resolve(checkpoint))
        .trigger(Trigger.availableNow());
  }

  /** Lets another engine's commit win the race for the second version. */
  private TestHooks beforeVersionTwo(String action) {
    return around(
        "createExclusive",
        (path, call) -> {
          if (path.equals(table.commitFile(2).toString())) {
            table.commit(action);
          }
          return call.call();
        });
  }

  private static TestHooks around(String name, Interceptor interceptor) {
    return new StorageHooks(
        properties -> {
          Storage real = Stores.open(properties);
          return (Storage)
              Proxy.newProxyInstance(
                  Storage.class.getClassLoader(),
                  new Class<?>[] {Storage.class},
                  (proxy, method, arguments) -> {
                    Callable<Object> call = () -> method.invoke(real, arguments);
                    try {
                      return method.getName().equals(name)
                          ? interceptor.intercept((String) arguments[0], call)
                          : call.call();
                    } catch (InvocationTargetException e) {
                      throw e.getCause();
                    }
                  });
        },
        false);
  }

  private static List<Long> range(int from, int to) {
    return LongStream.range(from, to).boxed().toList();
  }
}
