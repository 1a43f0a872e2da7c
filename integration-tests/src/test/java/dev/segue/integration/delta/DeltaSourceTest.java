package dev.segue.integration.delta;

import static dev.segue.integration.delta.HandWrittenTable.PROTOCOL;
import static dev.segue.integration.delta.HandWrittenTable.add;
import static dev.segue.integration.delta.HandWrittenTable.field;
import static dev.segue.integration.delta.HandWrittenTable.mapped;
import static dev.segue.integration.delta.HandWrittenTable.metadata;
import static dev.segue.integration.delta.HandWrittenTable.protocol;
import static dev.segue.integration.delta.HandWrittenTable.remove;
import static dev.segue.integration.delta.HandWrittenTable.schema;
import static dev.segue.integration.delta.HandWrittenTable.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.segue.api.DataStreamReader;
import dev.segue.api.Row;
import dev.segue.api.StreamingQuery;
import dev.segue.api.Trigger;
import dev.segue.connectors.delta.source.DeltaSourceDefinition;
import dev.segue.integration.kafka.JavaProcess;
import dev.segue.testkit.SourceContract;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

class DeltaSourceTest extends DeltaTestBase {
  private static final String APPEND = "'dataChange': true, 'partitionValues': {}";
  private static final String BY_NAME = "'delta.columnMapping.mode': 'name'";
  private static final Instant NOON = Instant.parse("2025-01-01T12:00:00Z");

  @Test
  void keepsTheRulesOfASource() throws IOException {
    table.create("id bigint").commit(table.file("a", 1, 2, 3)).commit(table.file("b", 4));

    SourceContract.of(
            new DeltaSourceDefinition(), Map.of("path", table.root(), "maxRowsPerTrigger", 2))
        .thenArriving(
            () -> table.commit(table.file("c", 5, 6, 7)), Row.of(5L), Row.of(6L), Row.of(7L))
        .verify(Row.of(1L), Row.of(2L), Row.of(3L), Row.of(4L));
  }

  @Test
  void aRunningQueryFollowsAppendsAndRenamesUntilTheTableIsReplaced() throws IOException {
    table.commit(
        protocol("columnMapping"), metadata(struct(mapped("first", 1, "id")), "", BY_NAME));
    List<Row> rows = new CopyOnWriteArrayList<>();
    StreamingQuery query =
        reader()
            .load()
            .writeStream()
            .foreachBatch((batch, batchId) -> rows.addAll(batch.collectAsList()))
            .start();

    table
        .commit(table.file("a", 1))
        .commit(metadata(struct(mapped("second", 1, "id")), "", BY_NAME))
        .commit(table.file("b", 2));
    await().untilAsserted(() -> assertThat(rows).containsExactly(Row.of(1L), Row.of(2L)));

    table.commit(
        metadata(struct(mapped("second", 1, "id")), "", BY_NAME).replace("'one'", "'two'"));
    assertThatThrownBy(query::awaitTermination).hasMessageContaining("has been replaced");
  }

  @Test
  void aCommitThatChangesNoDataGivesNoRows() throws IOException {
    table.create("id bigint").commit(table.file("a", 1), table.file("b", 2));
    follow(reader().load());
    table
        .commit(
            remove("a", false), remove("b", false), table.file("ab", 1, 2).replace("true", "false"))
        .commit(table.file("c", 3));

    assertThat(ids(follow(reader().load()))).containsExactly(3L);
  }

  @Test
  void aNewDeletionVectorIsAChangeAndNoAppend() throws IOException {
    table.commit(
        protocol("deletionVectors"),
        metadata(schema("id bigint"), "", ""),
        table.file("a", 1, 2, 3));
    follow(reader().load());
    table
        .commit(
            "{'commitInfo': {'timestamp': 1, 'operation': 'DELETE'}}",
            remove("a", true),
            add("a", "{'numRecords': 3}", APPEND + ", " + inlineVector(1)))
        .commit(table.file("b", 4));

    assertThatThrownBy(() -> follow(reader().load()))
        .hasMessageContainingAll("version 1", "DELETE", "onChange");
    assertThat(ids(follow(reader().option("onChange", "skip").load()))).containsExactly(4L);
    assertThat(ids(snapshot())).containsExactly(1L, 3L, 4L);
  }

  @Test
  void theGreatestTimeInStatisticsIsCutToMilliseconds() throws IOException {
    table.create("id bigint, ts timestamp").commit(timed("a", 1, NOON.plusNanos(999_000)));

    assertThat(ids(follow(reader().load().filter("ts > timestamp '2025-01-01 12:00:00.0005'"))))
        .containsExactly(1L);
  }

  @Test
  void statisticsOrderTheFilesAndSpareThoseThatAFilterDrops() throws IOException {
    table
        .create("id bigint, ts timestamp")
        .commit(
            timed("a", 3, NOON.plusSeconds(7200)),
            timed("b", 2, NOON),
            timed("c", 1, NOON.minusSeconds(7200)));
    Files.delete(table.root().resolve("c"));

    assertThat(
            ids(
                follow(
                    reader()
                        .option("maxFilesPerTrigger", 1)
                        .load()
                        .filter("ts >= timestamp '2025-01-01 12:00:00'")
                        .withWatermark("ts", "1 second")
                        .dropDuplicatesWithinWatermark("id"))))
        .containsExactly(2L, 3L);
  }

  @Test
  void aFileWithoutStatisticsIsCountedByItsFooter() throws IOException {
    table.file("a", 1, 2, 3);
    table
        .create("id bigint")
        .commit("{'add': {'path': 'a', 'size': 500, 'modificationTime': 1, " + APPEND + "}}");

    assertThat(ids(follow(reader().option("maxRowsPerTrigger", 2).load())))
        .containsExactly(1L, 2L, 3L);
  }

  @Test
  void pathsAreUrisAndMayLeadOutOfTheTable() throws IOException {
    table.file("k=a b+%21/c:d", 1);
    table.file("../other table/e", 2);
    table
        .create("id bigint")
        .commit(
            add("k=a%20b+%2521/c:d", "{}", APPEND),
            add(folder.resolve("other table/e").toUri().toString(), "{}", APPEND));

    assertThat(ids(snapshot())).containsExactlyInAnyOrder(1L, 2L);
  }

  @Test
  void columnsAreFollowedThroughMappingAndRenames() throws IOException {
    // The file was converted from another format, whose ids are not the table's.
    table.write("a", "id bigint, n bigint", List.of(2, 1), List.of(List.of(1L, 10L)));
    table.create("id bigint, n bigint").commit(add("a", "{}", APPEND));
    follow(reader().load());
    table.commit(
        protocol("columnMapping"),
        metadata(struct(mapped("id", 1, "id"), mapped("n", 2, "n")), "", BY_NAME));
    table.write(
        "b", "id bigint, n bigint, c3 bigint", List.of(1, 2, 3), List.of(List.of(2L, 20L, 200L)));
    table.commit(add("b", "{}", APPEND));
    assertThat(follow(reader().load())).map(row -> row.get("n")).containsExactly(20L);

    table.write(
        "c", "id bigint, n bigint, c3 bigint", List.of(1, 2, 3), List.of(List.of(3L, 30L, 300L)));
    table.commit(
        metadata(
            struct(mapped("id", 1, "id"), mapped("renamed", 2, "n"), mapped("n", 3, "c3")),
            "",
            BY_NAME),
        add("c", "{}", APPEND));

    assertThat(follow(reader().load())).map(row -> row.get("n")).containsExactly(30L);
    assertThat(snapshot())
        .map(row -> row.get("id") + " " + row.get("renamed") + " " + row.get("n"))
        .containsExactly("1 10 null", "2 20 200", "3 30 300");
  }

  @Test
  void aTableThatLosesItsMappingIsRefusedAndNotReadAsNulls() throws IOException {
    table.commit(protocol("columnMapping"), metadata(struct(mapped("id", 1, "c1")), "", BY_NAME));
    follow(reader().load());
    table.commit(metadata(schema("id bigint"), "", "")).commit(table.file("a", 1));

    assertThatThrownBy(() -> follow(reader().load()))
        .hasMessageContainingAll("column mapping", "new checkpoint");
  }

  @Test
  void expiredCommitsAreAGap() throws IOException {
    table.create("id bigint").commit(table.file("a", 1));
    follow(reader().load());
    table.commit(
        metadata(schema("id bigint"), "", "'delta.checkpointInterval': '3'"), table.file("b", 2));
    Path in = Files.writeString(folder.resolve("in.json"), "{\"id\": 3}");
    // The sink writes the third commit, and its checkpoint.
    session
        .readStream()
        .json(in.toString())
        .writeStream()
        .format("delta")
        .option("checkpointLocation", folder.resolve("writing"))
        .trigger(Trigger.availableNow())
        .start(table.root().toString())
        .awaitTermination();
    table.commit(table.file("d", 4));
    for (int version = 0; version <= 2; version++) {
      Files.delete(table.commitFile(version));
    }

    assertThatThrownBy(() -> follow(reader().load()))
        .hasMessageContainingAll("version 1", "expired", "onGap");
    assertThat(ids(follow(reader().option("onGap", "warn").load()))).containsExactly(3L, 4L);
    assertThatThrownBy(() -> run(reader().option("version", 1).load(), "old"))
        .hasMessageContaining("has no version 1");
  }

  @Test
  void aVacuumedFileIsAGap() throws IOException {
    follow(readerOfNewTable().load());
    table.commit(add("a", "{}", APPEND)).commit(table.file("b", 2));

    assertThatThrownBy(() -> follow(reader().load())).hasMessageContainingAll("is gone", "onGap");
    assertThat(ids(follow(reader().option("onGap", "warn").load()))).containsExactly(2L);
  }

  @Test
  void aTableThatIsMadeAnewIsAGap() throws IOException {
    follow(readerOfNewTable().load());
    Files.delete(table.commitFile(0));
    table.commit(
        PROTOCOL,
        metadata(schema("id bigint"), "", "").replace("'one'", "'two'"),
        table.file("a", 1));

    assertThatThrownBy(() -> follow(reader().load())).hasMessageContainingAll("replaced", "onGap");
    assertThat(ids(follow(reader().option("onGap", "warn").load()))).containsExactly(1L);
  }

  @Test
  void anInstantNamesTheVersionThatWasTheNewestThen() throws IOException {
    table
        .create("id bigint")
        .commit(table.file("a", 1))
        .commit(metadata(schema("id bigint, n int"), "", ""), table.file("b", 2));
    for (int version = 0; version <= 2; version++) {
      Files.setLastModifiedTime(
          table.commitFile(version), FileTime.from(NOON.plusSeconds(60 * version)));
    }

    assertThat(run(reader().option("asOf", NOON.plusSeconds(90)).load(), "between"))
        .containsExactly(Row.of(1L));
    assertThat(ids(run(reader().option("asOf", NOON.plusSeconds(900)).load(), "after")))
        .containsExactly(1L, 2L);
    assertThatThrownBy(() -> run(reader().option("asOf", NOON.minusSeconds(1)).load(), "before"))
        .hasMessageContaining("no version as of 2025-01-01T11:59:59Z");
  }

  @Test
  void isAStaticTable() throws IOException {
    table
        .create("id bigint")
        .commit(table.file("a", 1, 2))
        .commit(remove("a", true), table.file("b", 2, 3));
    Path in = Files.write(folder.resolve("in.json"), List.of("{\"id\": 1}", "{\"id\": 3}"));

    assertThat(
            ids(
                follow(
                    session
                        .readStream()
                        .json(in.toString())
                        .join(session.read().format("delta").load(table.root().toString()), "id"))))
        .containsExactly(3L);
  }

  @Test
  void refusesWhatItCannotRead() throws IOException {
    assertThatThrownBy(this::snapshot).hasMessageContainingAll("no Delta table", "_delta_log");

    table.commit(
        protocol("variantType"),
        metadata(struct(field("id", "long", true, ""), field("v", "variant", true, "")), "", ""),
        table.file("a", 1));
    assertThat(follow(reader().load().drop("v"))).containsExactly(Row.of(1L));
    assertThatThrownBy(this::snapshot).hasMessageContainingAll("`v`", "variant");

    table.commit(protocol("catalogManaged"));
    assertThatThrownBy(this::snapshot).hasMessageContaining("the feature `catalogManaged`");

    table.commit("{'protocol': {'minReaderVersion': 4, 'minWriterVersion': 7}}");
    assertThatThrownBy(this::snapshot).hasMessageContaining("version 4 of Delta's reader protocol");

    table.commit("{'add': ");
    assertThatThrownBy(this::snapshot).hasMessageContainingAll("the log of the table", "JSON");
  }

  @Test
  void planningAHundredThousandFilesFitsHalfAGigabyte() throws Exception {
    List<String> names = IntStream.range(0, 9).mapToObj(number -> "c" + number).toList();
    String others = names.stream().map(name -> ", '" + name + "': 1").collect(Collectors.joining());
    String later =
        add(
            "NAME",
            "{'numRecords': 1000000, 'minValues': %1$s, 'maxValues': %1$s}"
                .formatted("{'ts': '2025-06-01T00:00:00.000Z'" + others + "}"),
            APPEND);
    table
        .create("id bigint, ts timestamp, " + String.join(" bigint, ", names) + " bigint")
        .commit(
            IntStream.range(1, 100_000)
                .mapToObj(file -> later.replace("NAME", new UUID(0, file) + ".parquet"))
                .toArray(String[]::new))
        .commit(timed("earliest", 1, NOON));
    Files.writeString(
        folder.resolve("job.yaml"),
        """
    from: {delta: {path: '%s', maxFilesPerTrigger: 1}}
    steps: [{watermark: {column: ts, delay: 1 second}}]
    to: {json: {path: out}}
    checkpoint: checkpoint
    """
            .formatted(table.root()));

    try (JavaProcess run = JavaProcess.segue(folder, "run", "job.yaml", "--max-batches", "1")) {
      assertThat(run.expect(0)).contains("1 row read");
    }
  }

  private DataStreamReader readerOfNewTable() throws IOException {
    table.create("id bigint");
    return reader();
  }

  /** A file of one row, with statistics as Spark states them. */
  private String timed(String name, long id, Instant time) throws IOException {
    table.write(name, "id bigint, ts timestamp", List.of(), List.of(List.of(id, time)));
    return add(
        name,
        "{'numRecords': 1, 'minValues': {'ts': '%1$s'}, 'maxValues': {'ts': '%1$s'}}"
            .formatted(Instant.ofEpochMilli(time.toEpochMilli())),
        APPEND);
  }

  private static String inlineVector(int position) {
    RoaringBitmap bitmap = RoaringBitmap.bitmapOf(position);
    ByteBuffer bytes =
        ByteBuffer.allocate(16 + bitmap.serializedSizeInBytes())
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(1681511377)
            .putLong(1)
            .putInt(0);
    bitmap.serialize(bytes);
    return "'deletionVector': {'storageType': 'i', 'pathOrInlineDv': '%s', 'sizeInBytes': %d, 'cardinality': 1}"
        .formatted(Base85Codec.encodeBytes(bytes.array()), bytes.capacity());
  }
}
