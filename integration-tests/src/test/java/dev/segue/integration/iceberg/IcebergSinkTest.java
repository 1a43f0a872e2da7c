package dev.segue.integration.iceberg;

import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.Latest;
import dev.segue.api.Row;
import dev.segue.connectors.iceberg.IcebergSinkDefinition;
import dev.segue.integration.engine.TwiceThroughBytes;
import dev.segue.job.run.TestHooks;
import dev.segue.spi.vector.Values;
import dev.segue.storage.StorageUnavailableException;
import dev.segue.testkit.SinkContract;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IcebergSinkTest extends IcebergTestBase {
  private static final Schema ORDERS =
      new Schema(
          Types.NestedField.required(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "country", Types.StringType.get()),
          Types.NestedField.optional(3, "amount", Types.DecimalType.of(10, 2)),
          Types.NestedField.optional(4, "token", Types.UUIDType.get()));

  @ParameterizedTest
  @ValueSource(strings = {"0s", "1h"})
  void keepsTheContractOfSinks(String publishEvery) {
    SinkContract.of(
            new IcebergSinkDefinition(),
            Map.of("path", table, "publishEvery", publishEvery, "partitionBy", "bucket(2, id)"))
        .verify(() -> ids(snapshot()));
  }

  @Test
  void anExistingTableKeepsItsTypesAndPartitioning() throws IOException {
    OTHER_ENGINE.create(
        ORDERS, PartitionSpec.builderFor(ORDERS).identity("country").build(), table.toString());
    append(
        "amount int, COUNTRY string, id int",
        "{'id': 1, 'COUNTRY': 'a/b', 'amount': 7}",
        "{'id': 2}");

    assertThat(snapshot())
        .containsExactlyInAnyOrder(
            row(1L, "a/b", new BigDecimal("7.00"), null), row(2L, null, null, null));
    assertThat(filesOf(library()))
        .map(task -> task.partition().get(0, String.class))
        .containsExactlyInAnyOrder("a/b", null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      id int, extra int         | {'id': 1}                | the table has no column `extra`
      country string            | {'country': 'x'}         | requires the column `id`
      id int, country array<int> | {'id': 1}               | `country` is array<int>
      id int, token string      | {'id': 1}                | uuid
      id int, country string    | {'country': 'x'}         | requires a value in `id`
      id int, amount bigint     | {'id': 1, 'amount': 123456789012} | does not fit decimal(10,2)
      """)
  void refusesWhatDoesNotFitTheTable(String schema, String line, String message) {
    OTHER_ENGINE.create(ORDERS, table.toString());

    assertThatThrownBy(() -> append(schema, line)).hasMessageContaining(message);
    assertThat(library().currentSnapshot()).isNull();
  }

  /** The library finds each row's file by its own transforms and by the file's statistics. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "year(ts)",
        "month(ts)",
        "day(ts)",
        "hour(ts)",
        "bucket(5, id)",
        "bucket(3, name)",
        "truncate(2, name)",
        "ts"
      })
  void otherEnginesFindEveryRowByItsPartitionAndBounds(String partitionBy) throws IOException {
    long[] micros = {
      -1, 0, -3_600_000_000L, 86_399_999_999L, 86_400_000_000L, 1_735_689_600_000_000L
    };
    IntFunction<String> name = id -> (char) ('a' + id % 3) + "é😀 a name that is cut " + id;
    add(
        "in",
        IntStream.range(0, micros.length)
            .mapToObj(
                id ->
                    "{'id': "
                        + id
                        + ", 'ts': '"
                        + Values.instant(micros[id])
                        + "', 'name': '"
                        + name.apply(id)
                        + "'}"));
    writer(input("in", "id int, ts timestamp, name string"), "in")
        .partitionBy(partitionBy)
        .start()
        .awaitTermination();

    Table library = library();
    assertThat(filesOf(library)).hasSizeGreaterThan(1);
    for (Row row : run(reader().load().selectExpr("id", "_file"), "files")) {
      int id = (Integer) row.get("id");
      try (CloseableIterable<FileScanTask> tasks =
          library
              .newScan()
              .filter(
                  Expressions.and(
                      Expressions.equal("id", id),
                      Expressions.equal("ts", micros[id]),
                      Expressions.equal("name", name.apply(id))))
              .planFiles()) {
        assertThat(tasks).map(task -> task.file().location()).contains((String) row.get("_file"));
      }
    }
  }

  /** A key's partition changes with its value, and some batches change nothing in the table. */
  @ParameterizedTest
  @CsvSource({
    "2, 0s, id, false",
    "3, 0s, id, false",
    "2, 1h, id, false",
    "2, 0s, name, false",
    "3, 0s, id, true",
    "2, 1h, id, true"
  })
  void upsertsAndDeletesEndAsAMapDoes(
      int formatVersion, String publishEvery, String key, boolean onCluster) throws IOException {
    if (onCluster) {
      moveToCluster();
    }
    int tasksBefore = TwiceThroughBytes.SINK_TASKS.get();
    Schema schema =
        new Schema(
            Types.NestedField.optional(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "name", Types.StringType.get()),
            Types.NestedField.optional(3, "n", Types.IntegerType.get()));
    OTHER_ENGINE.create(
        schema,
        PartitionSpec.builderFor(schema).bucket("n", 2).build(),
        Map.of("format-version", "" + formatVersion),
        table.toString());
    Random random = new Random(formatVersion);
    Map<Long, Row> expected = new HashMap<>();
    for (int run = 0; run < 3; run++) {
      for (int batch = 0; batch < 5; batch++) {
        List<String> lines = new ArrayList<>();
        for (int change = random.nextInt(30); change >= 0; change--) {
          Long id = random.nextInt(20) == 0 ? null : Long.valueOf(random.nextInt(60));
          int n = random.nextInt(4) == 0 ? -1 : random.nextInt(1000);
          lines.add(
              "{'id': "
                  + id
                  + ", 'name': "
                  + (id == null ? null : "'k" + id + "'")
                  + ", 'n': "
                  + n
                  + "}");
          expected.compute(
              id, (same, old) -> n < 0 ? null : row(id, id == null ? null : "k" + id, n));
        }
        add("in", lines.stream());
      }
      writer(
              input("in", "id bigint, name string, n int")
                  .latest(Latest.by(key).deleteWhen("n < 0")),
              "in")
          .option("publishEvery", publishEvery)
          .start()
          .awaitTermination();
      assertThat(snapshot()).containsExactlyInAnyOrderElementsOf(expected.values());
    }
    assertThat(TwiceThroughBytes.SINK_TASKS.get() > tasksBefore).isEqualTo(onCluster);
    assertThat(filesOf(library()))
        .allSatisfy(task -> assertThat(task.deletes()).hasSizeLessThan(2));
    assertThat(library().snapshots())
        .anyMatch(
            snapshot ->
                snapshot
                    .summary()
                    .containsKey(formatVersion == 3 ? "added-dvs" : "added-position-delete-files"))
        .noneMatch(snapshot -> snapshot.summary().containsKey("added-equality-deletes"));
    assertThat(filesBelow(table.resolve("_segue")))
        .allMatch(file -> file.getParent().endsWith("log"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"0s", "1h"})
  void anAggregateWithoutKeysIsATableOfOneRow(String publishEvery) throws IOException {
    for (int run = 0; run < 2; run++) {
      addIds("in", 0, 2);
      addIds("in", 0, 3);
      writer(input("in", "id int").groupBy().count(), "in")
          .outputMode("update")
          .option("publishEvery", publishEvery)
          .start()
          .awaitTermination();
    }
    assertThat(snapshot()).containsExactly(row(10L));
  }

  @Test
  void publishEveryMakesOneCommitOfManyBatches() throws IOException {
    for (int batch = 0; batch < 4; batch++) {
      addIds("in", 10 * batch, 10 * batch + 10);
    }
    writer(input("in", "id bigint"), "in").option("publishEvery", "1h").start().awaitTermination();

    assertThat(library().snapshots()).hasSize(1);
    assertThat(filesOf(library())).hasSize(1);
    assertThat(ids(snapshot())).isEqualTo(range(0, 40));
  }

  /** The metadata file is created, and the store then fails, or says that it was there already. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCommitWhoseOutcomeIsUnknownCountsOnce(boolean fails) throws IOException {
    addIds("in", 0, 3);
    addIds("in", 3, 6);
    AtomicInteger lost = new AtomicInteger();
    TestHooks hooks =
        intercepting(
            (method, arguments, real) -> {
              Object result = real.call();
              if (!method.equals("createExclusive")
                  || !arguments[0].toString().endsWith("v2.metadata.json")) {
                return result;
              }
              lost.incrementAndGet();
              if (fails) {
                throw new StorageUnavailableException("the answer was lost", null);
              }
              return false;
            });
    writer(input("in", "id bigint"), "in")
        .option(TestHooks.OPTION, hooks)
        .start()
        .awaitTermination();

    assertThat(lost).hasValue(1);
    assertThat(ids(snapshot())).isEqualTo(range(0, 6));
  }

  /**
   * The run dies just after its commit, and another engine expires that snapshot before the next
   * run repeats it.
   */
  @Test
  void aBatchIsKnownAfterItsSnapshotHasExpired() throws IOException {
    addIds("in", 0, 3);

    assertThatThrownBy(
            () ->
                writer(input("in", "id bigint"), "in")
                    .option(TestHooks.OPTION, dyingAfterItsFirstCommit())
                    .start()
                    .awaitTermination())
        .hasMessageContaining("the disk broke");
    library().rewriteManifests().clusterBy(file -> 0).commit();
    library().expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
    addIds("in", 3, 5);
    writer(input("in", "id bigint"), "in").start().awaitTermination();

    assertThat(ids(snapshot())).isEqualTo(range(0, 5));
  }

  @Test
  void aHintThatACrashLeftBehindIsMended() throws IOException {
    addIds("in", 0, 3);
    assertThatThrownBy(
            () ->
                writer(input("in", "id bigint"), "in")
                    .option(TestHooks.OPTION, dyingAfterItsFirstCommit())
                    .start()
                    .awaitTermination())
        .hasMessageContaining("the disk broke");
    assertThat(table.resolve("metadata/version-hint.text")).hasContent("1");

    writer(input("in", "id bigint"), "in").start().awaitTermination();
    assertThat(table.resolve("metadata/version-hint.text")).hasContent("2");
  }

  @Test
  void aFolderOfOtherDataOrOfACatalogsTableIsRefused() throws IOException {
    Files.writeString(Files.createDirectories(table).resolve("rows.csv"), "id");
    assertThatThrownBy(() -> appendIds(1))
        .hasMessageContainingAll("not an Iceberg table", "rows.csv");

    Files.delete(table.resolve("rows.csv"));
    OTHER_ENGINE.create(ORDERS, table.toString());
    Files.move(
        table.resolve("metadata/v1.metadata.json"),
        table.resolve("metadata/00000-" + UUID.randomUUID() + ".metadata.json"));
    assertThatThrownBy(() -> appendIds(1)).hasMessageContaining("`catalog` and `table`");
    assertThat(snapshot()).isEmpty();
  }

  private static TestHooks dyingAfterItsFirstCommit() {
    return intercepting(
        (method, arguments, real) -> {
          Object result = real.call();
          if (method.equals("createExclusive")
              && arguments[0].toString().endsWith("v2.metadata.json")) {
            throw new IOException("the disk broke");
          }
          return result;
        });
  }

  @Test
  void theLibraryReadsADeletionVector() throws IOException {
    OTHER_ENGINE.create(
        new Schema(Types.NestedField.optional(1, "id", Types.LongType.get())),
        PartitionSpec.unpartitioned(),
        Map.of("format-version", "3"),
        table.toString());
    addIds("in", 0, 1000);
    addIds("in", 100, 300);
    writer(input("in", "id bigint").latest(Latest.by("id")), "in").start().awaitTermination();

    DeleteFile vector =
        filesOf(library()).stream()
            .flatMap(task -> task.deletes().stream())
            .findFirst()
            .orElseThrow();
    try (PuffinReader file =
        Puffin.read(library().io().newInputFile(vector.location()))
            .withFileSize(vector.fileSizeInBytes())
            .build()) {
      assertThat(file.fileMetadata().blobs().get(0).properties())
          .containsEntry("referenced-data-file", vector.referencedDataFile())
          .containsEntry("cardinality", "200");
    }
    int start = Math.toIntExact(vector.contentOffset());
    byte[] bytes =
        Arrays.copyOfRange(
            Files.readAllBytes(Path.of(vector.location())),
            start,
            start + Math.toIntExact(vector.contentSizeInBytes()));
    assertThat(PositionDeleteIndex.deserialize(bytes, vector).cardinality()).isEqualTo(200);
  }

  @Test
  void aClustersTasksMergeTheRowsThatWaitIntoAFileForEachPartition() throws IOException {
    moveToCluster();
    int tasksBefore = TwiceThroughBytes.SINK_TASKS.get();
    addIds("in", 0, 600);
    addIds("in", 600, 1200);
    writer(input("in", "id bigint"), "in")
        .option("partitionBy", "bucket(6, id)")
        .option("publishEvery", "1h")
        .start()
        .awaitTermination();

    assertThat(TwiceThroughBytes.SINK_TASKS.get() - tasksBefore).isGreaterThan(1);
    assertThat(filesOf(library())).hasSize(6);
    assertThat(filesBelow(table.resolve("data"))).hasSize(6);
    assertThat(ids(snapshot())).containsExactlyInAnyOrderElementsOf(range(0, 1200));
  }

  @Test
  void aClustersTaskCompactsSmallFiles() throws IOException {
    for (int id = 0; id < 5; id++) {
      addIds("in", id, id + 1);
    }
    writer(input("in", "id bigint"), "in").start().awaitTermination();
    moveToCluster();
    int tasksBefore = TwiceThroughBytes.SINK_TASKS.get();
    addIds("in", 5, 6);
    writer(input("in", "id bigint"), "in").start().awaitTermination();

    assertThat(TwiceThroughBytes.SINK_TASKS.get() - tasksBefore).isEqualTo(1);
    assertThat(filesOf(library())).hasSize(1);
    assertThat(ids(snapshot())).isEqualTo(range(0, 6));
  }
}
