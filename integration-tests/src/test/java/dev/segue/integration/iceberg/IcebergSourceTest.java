package dev.segue.integration.iceberg;

import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.Row;
import dev.segue.api.StreamingQuery;
import dev.segue.api.Trigger;
import dev.segue.connectors.iceberg.IcebergSourceDefinition;
import dev.segue.connectors.iceberg.read.IcebergColumns;
import dev.segue.connectors.table.TableColumn;
import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.parquet.ParquetFileEncoder;
import dev.segue.integration.kafka.JavaProcess;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.testkit.SourceContract;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IcebergSourceTest extends IcebergTestBase {
  @Test
  void keepsTheContractOfSources() throws IOException {
    appendIds(0, 1, 2, 3, 4);
    appendIds(5, 6);
    SourceContract.of(new IcebergSourceDefinition(), Map.of("path", table, "maxRowsPerTrigger", 2))
        .thenArriving(() -> appendIds(7, 8, 9), row(7), row(8), row(9))
        .verify(range(0, 7).stream().map(Row::of).toArray(Row[]::new));
  }

  @Test
  void followsColumnsThroughRenamesAndSwaps() throws IOException {
    append(
        "a string, b string, who struct<name: string>",
        "{'a': 'a1', 'b': 'b1', 'who': {'name': 'Ann'}}");
    assertThat(follow(reader().load().select("a", "b", "who.name")))
        .containsExactly(row("a1", "b1", "Ann"));

    library().updateSchema().renameColumn("a", "c").renameColumn("who.name", "first").commit();
    library().updateSchema().renameColumn("b", "a").commit();
    append(
        "c string, a string, who struct<first: string>",
        "{'c': 'a2', 'a': 'b2', 'who': {'first': 'Bo'}}");

    assertThat(follow(reader().load().select("a", "b", "who.name")))
        .containsExactly(row("a2", "b2", "Bo"));
  }

  @Test
  void aCommitThatDeletesRowsStopsTheQueryAfterTheEarlierOnes() throws IOException {
    appendIds(1);
    follow(reader().load());
    appendIds(2);
    library().newDelete().deleteFromRowFilter(Expressions.equal("id", 1)).commit();
    long deleting = library().currentSnapshot().snapshotId();
    appendIds(3);

    assertThatThrownBy(() -> follow(reader().load()))
        .hasMessageContainingAll("version " + deleting, "(delete)", "onChange");
    assertThat(ids(follow(reader().option("onChange", "skip").load()))).containsExactly(3L);
  }

  @Test
  void anOverwriteThatOnlyAddsFilesIsAnAppend() throws IOException {
    appendIds(1);
    follow(reader().load());
    library()
        .newOverwrite()
        .addFile(parquet("more", library().schema(), List.of(List.of(2L))))
        .commit();

    assertThat(ids(follow(reader().load()))).containsExactly(2L);
  }

  @Test
  void onlyAnUnreadCommitThatHasExpiredIsAGap() throws IOException {
    appendIds(1);
    follow(reader().load());
    appendIds(2);
    expireAllButTheNewest();
    assertThat(ids(follow(reader().load()))).containsExactly(2L);

    appendIds(3);
    appendIds(4);
    expireAllButTheNewest();
    assertThatThrownBy(() -> follow(reader().load())).hasMessageContainingAll("expired", "onGap");
    assertThat(ids(follow(reader().option("onGap", "warn").load()))).containsExactly(4L);
    assertThat(follow(reader().load())).isEmpty();
  }

  @Test
  void aRollbackIsAGap() throws IOException {
    appendIds(1);
    long first = library().currentSnapshot().snapshotId();
    appendIds(2);
    follow(reader().load());
    library().manageSnapshots().rollbackTo(first).commit();
    appendIds(3);

    assertThatThrownBy(() -> follow(reader().load())).hasMessageContaining("rolled back");
    assertThat(ids(follow(reader().option("onGap", "warn").load()))).containsExactly(3L);
  }

  @Test
  void aReplacedTableIsAGapAndThenReadWhole() throws IOException {
    appendIds(1);
    follow(reader().load());
    Files.move(table, folder.resolve("old"));
    append("other string, id bigint", "{'other': 'x', 'id': 7}");

    assertThatThrownBy(() -> follow(reader().load())).hasMessageContainingAll("replaced", "onGap");
    assertThat(follow(reader().option("onGap", "warn").load())).containsExactly(row(7L));
  }

  @Test
  void aTableThatWasMovedIsReadAndFollowedWhereItLies() throws IOException {
    appendIds(1);
    table = Files.move(table, folder.resolve("a table #2 %41"));
    assertThat(ids(follow(reader().load()))).containsExactly(1L);

    appendIds(2);
    assertThat(ids(follow(reader().load()))).containsExactly(2L);
  }

  @Test
  void anEarlierVersionHasItsOwnRowsAndColumns() throws IOException {
    appendIds(1);
    org.apache.iceberg.Snapshot first = library().currentSnapshot();
    library()
        .updateSchema()
        .renameColumn("id", "key")
        .addColumn("more", Types.StringType.get())
        .commit();
    append("key bigint", "{'key': 2}");

    Instant then = Instant.ofEpochMilli(first.timestampMillis());
    assertThat(reader().option("asOf", then).load().columns()).containsExactly("id");
    assertThat(follow(reader().option("asOf", then).load())).containsExactly(row(1L));
    assertThatThrownBy(() -> follow(reader().option("version", first.snapshotId()).load()))
        .hasMessageContaining("already been read from another version");
    assertThatThrownBy(() -> run(reader().option("asOf", then.minusSeconds(1)).load(), "early"))
        .hasMessageContaining("no version as of");
    assertThatThrownBy(() -> run(reader().option("version", 424242).load(), "unknown"))
        .hasMessageContaining("no version 424242");
  }

  @Test
  void aFilterLeavesFilesUnopenedAndOutOfTheBatches() throws IOException {
    appendIds(1, 2);
    Table library = library();
    AppendFiles append = library.newAppend();
    for (int file = 1; file <= 5; file++) {
      append.appendFile(
          DataFiles.builder(library.spec())
              .withPath(table + "/missing-" + file + ".parquet")
              .withFileSizeInBytes(1 << 30)
              .withMetrics(boundsOf(1, 100 * file, 100 * file + 99, 10_000_000))
              .build());
    }
    append.commit();

    StreamingQuery query =
        reader()
            .load()
            .filter("id < 100")
            .writeStream()
            .format("memory")
            .queryName("few")
            .trigger(Trigger.availableNow())
            .start();
    query.awaitTermination();

    assertThat(ids(session.table("few").collectAsList())).containsExactly(1L, 2L);
    assertThat(query.lastProgress().batchId()).isZero();
    assertThatThrownBy(() -> run(reader().load().filter("id <= 100"), "more"))
        .hasMessageContainingAll("missing-1.parquet", "onGap");
  }

  /**
   * The newest commit has the earliest rows. Without bounds, the files are read ahead for their
   * times.
   */
  @ParameterizedTest
  @ValueSource(strings = {"full", "counts"})
  void noRowIsLateWhateverOrderTheFilesWereAddedIn(String metrics) throws IOException {
    OTHER_ENGINE.create(
        new Schema(
            Types.NestedField.optional(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "ts", Types.TimestampType.withZone())),
        PartitionSpec.unpartitioned(),
        Map.of("write.metadata.metrics.default", metrics),
        table.toString());
    for (int day : List.of(3, 2, 4, 1)) {
      append(
          "id bigint, ts timestamp", "{'id': " + day + ", 'ts': '2025-01-0" + day + "T00:00:00Z'}");
    }

    List<Long> read =
        ids(
            follow(
                reader()
                    .option("maxFilesPerTrigger", 1)
                    .load()
                    .withWatermark("ts", "1 second")
                    .dropDuplicatesWithinWatermark("id")));

    assertThat(read)
        .isEqualTo(metrics.equals("full") ? List.of(1L, 2L, 3L, 4L) : List.of(3L, 2L, 4L, 1L));
  }

  @Test
  void equalityDeletesApplyThoughTheirColumnIsNotSelected() throws IOException {
    append(
        "id bigint, name string", "{'id': 1, 'name': 'a'}", "{'id': 2, 'name': 'b'}", "{'id': 3}");
    Table library = library();
    DataFile keys =
        parquet(
            "keys",
            library.schema().select("name"),
            List.of(List.of("b"), Collections.singletonList(null)));
    library
        .newRowDelta()
        .addDeletes(
            FileMetadata.deleteFileBuilder(library.spec())
                .ofEqualityDeletes(2)
                .withPath(keys.location())
                .withFileSizeInBytes(keys.fileSizeInBytes())
                .withRecordCount(2)
                .build())
        .commit();
    append("id bigint, name string", "{'id': 4, 'name': 'b'}");

    assertThat(ids(follow(reader().load().select("id")))).containsExactly(1L, 4L);
  }

  @Test
  void aFieldThatAStructGainedHasItsDefaultInOlderFiles() throws IOException {
    append("who struct<name: string>", "{'who': {'name': 'Ann'}}", "{}");
    library().updateProperties().set("format-version", "3").commit();
    library()
        .updateSchema()
        .addColumn("who", "age", Types.IntegerType.get(), null, Expressions.lit(18))
        .commit();

    assertThat(follow(reader().load().select("who.name", "who.age")))
        .containsExactly(row("Ann", 18), row(null, null));
  }

  @Test
  void filesOfAnotherFormatAreRefusedByName() throws IOException {
    appendIds(1);
    library()
        .newAppend()
        .appendFile(
            DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath(table + "/rows.orc")
                .withFileSizeInBytes(10)
                .withRecordCount(1)
                .build())
        .commit();

    assertThatThrownBy(this::snapshot).hasMessageContainingAll("ORC", "rows.orc");
  }

  /** Only the earliest file exists, so the first batch shows that all were put in order. */
  @Test
  void planningAHundredThousandFilesFitsHalfAGigabyte() throws Exception {
    int columns = 20;
    append(
        "ts timestamp, "
            + IntStream.range(1, columns)
                .mapToObj(n -> "c" + n + " bigint")
                .collect(Collectors.joining(", ")),
        "{'ts': '1970-01-01T00:00:00Z'}");
    Table library = library();
    AppendFiles append = library.newFastAppend();
    for (int file = 100_000; file > 1; file--) {
      append.appendFile(
          DataFiles.builder(library.spec())
              .withPath(table + "/data/" + UUID.randomUUID() + ".parquet")
              .withFileSizeInBytes(1 << 27)
              .withMetrics(boundsOf(columns, file, file + 1, 1_000_000))
              .build());
    }
    append.commit();
    Files.writeString(
        folder.resolve("job.yaml"),
        """
        from: {iceberg: {path: table, maxFilesPerTrigger: 1}}
        steps: [{watermark: {column: ts, delay: 1 second}}]
        to: {json: {path: out}}
        checkpoint: checkpoint
        """);

    try (JavaProcess run = JavaProcess.segue(folder, "run", "job.yaml", "--max-batches", "1")) {
      assertThat(run.expect(0)).contains("1 row read");
    }
    for (Path file : filesBelow(folder.resolve("checkpoint"))) {
      assertThat(Files.size(file)).isLessThan(10_000);
    }
  }

  private void expireAllButTheNewest() {
    library().expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
  }

  private static Metrics boundsOf(int columns, long least, long greatest, long rows) {
    Function<Long, Map<Integer, ByteBuffer>> each =
        value -> {
          ByteBuffer bytes =
              org.apache.iceberg.types.Conversions.toByteBuffer(Types.LongType.get(), value);
          return IntStream.rangeClosed(1, columns)
              .boxed()
              .collect(Collectors.toMap(id -> id, id -> bytes));
        };
    return new Metrics(rows, null, null, null, null, each.apply(least), each.apply(greatest));
  }

  private DataFile parquet(String name, Schema schema, List<List<Object>> rows) throws IOException {
    List<TableColumn> columns = IcebergColumns.forWriting().of(schema).columns();
    StructType type = TableColumn.schemaOf(columns);
    Path file = table.resolve(name + ".parquet");
    try (BatchWriter out =
        new ParquetFileEncoder(Compression.NONE)
            .open(
                Files.newOutputStream(file),
                type,
                columns.stream().map(TableColumn::mapping).toList())) {
      out.write(Batch.of(type, rows));
    }
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(file.toString())
        .withFileSizeInBytes(Files.size(file))
        .withRecordCount(rows.size())
        .build();
  }
}
