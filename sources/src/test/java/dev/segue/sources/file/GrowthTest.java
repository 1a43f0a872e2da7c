package dev.segue.sources.file;

import static dev.segue.sources.file.SourceRun.aged;
import static dev.segue.sources.file.SourceRun.gzip;
import static dev.segue.sources.file.SourceRun.linesOf;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.spi.source.Hold;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.Split;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are read while they are written, and files that are written anew. */
class GrowthTest {
  private static final int RECORDS = 12;

  private SourceRun run;

  @BeforeEach
  void makeFolder(@TempDir Path folder) throws IOException {
    run = new SourceRun(folder);
    run.write("in/.keep", "");
  }

  private SourceRun start(String kind, String options) throws IOException {
    String all = "'path': 'in', 'schema': 'id int, note string'" + options;
    return switch (kind.split(" ", -1)[0]) {
      case "parquet" -> run.start(new ParquetSourceDefinition(), all);
      case "avro" -> run.start(new AvroSourceDefinition(), all);
      case "csv" -> run.start(new CsvSourceDefinition(), all);
      default -> run.start(new JsonSourceDefinition(), all);
    };
  }

  private static String each(String pattern, String between) {
    return IntStream.range(100, 100 + RECORDS)
        .mapToObj(id -> pattern.replace("#", "" + id))
        .collect(Collectors.joining(between));
  }

  private byte[] contentOf(String kind) throws IOException {
    String lines = each("{\"id\": #, \"note\": \"é\\nb\"}\n", "");
    String table = "id,note\r\n" + each("#,\"é\nb\"\r\n", "");
    return switch (kind) {
      case "json" -> lines.getBytes(UTF_8);
      case "json array" ->
          ("[\n" + each("  {\n    \"id\": #,\n    \"note\": \"é\\nb\"\n  }", ",\n") + "\n]\n")
              .getBytes(UTF_8);
      case "json gzip" -> {
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        members.write(gzip(lines.substring(0, 100)));
        members.write(gzip(lines.substring(100)));
        yield members.toByteArray();
      }
      case "csv" -> table.getBytes(UTF_8);
      case "csv title" -> ("Orders of today\r\n\r\n" + table).getBytes(UTF_8);
      case "csv utf-16" -> table.getBytes(UTF_16);
      case "avro" -> avro();
      default ->
          Files.readAllBytes(
              run.writeParquet(
                  "whole",
                  "id int, note string",
                  IntStream.range(100, 100 + RECORDS)
                      .mapToObj(id -> List.of(id, "é\nb"))
                      .toList()));
    };
  }

  private static byte[] avro() throws IOException {
    Schema schema =
        SchemaBuilder.record("r").fields().requiredInt("id").requiredString("note").endRecord();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileWriter<GenericRecord> writer =
        new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer.create(schema, bytes);
      for (int id = 100; id < 100 + RECORDS; id++) {
        writer.append(new GenericRecordBuilder(schema).set("id", id).set("note", "é\nb").build());
        if (id % 3 == 0) {
          writer.sync();
        }
      }
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "json",
        "json array",
        "json gzip",
        "csv",
        "csv title",
        "csv utf-16",
        "avro",
        "parquet"
      })
  void readsEachRecordOnceWhereverTheWriterPausesAndTheQueryRestarts(String kind)
      throws IOException {
    Random random = new Random(13);
    List<List<Object>> rows = new ArrayList<>();
    start(kind, "");
    for (byte next : contentOf(kind)) {
      run.append("in/a", new byte[] {next});
      run.source().refresh();
      if (random.nextInt(4) == 0) {
        start(kind, random.nextBoolean() ? "" : ", 'maxRowsPerTrigger': 1");
      }
      while (!run.source().backlog().isEmpty()) {
        rows.addAll(run.rows());
      }
    }
    assertThat(rows)
        .isEqualTo(
            IntStream.range(100, 100 + RECORDS)
                .mapToObj(id -> List.of(id, "é\nb", "in/a"))
                .toList());
    assertThat(run.warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "csv"})
  void followsAFileFarLargerThanItsReadersWindow(String kind) throws IOException {
    int[] ids = IntStream.range(0, 200_000).toArray();
    String text =
        kind.equals("json")
            ? linesOf(ids)
            : IntStream.of(ids)
                .mapToObj(id -> id + ",\"a\nb\"\n")
                .collect(Collectors.joining("", "id,note\n", ""));
    Random random = new Random(5);
    List<Object> read = new ArrayList<>();
    run.targetRows = 5000;
    start(kind, "");
    for (int from = 0; from < text.length(); ) {
      int to = Math.min(text.length(), from + 1 + random.nextInt(600_000));
      run.append("in/a", text.substring(from, to));
      run.source().refresh();
      read.addAll(random.nextBoolean() ? run.batch() : run.drain());
      from = to;
    }
    read.addAll(run.follow());
    assertThat(read).isEqualTo(IntStream.of(ids).boxed().toList());
  }

  @Test
  void waitsForAWriterThatPausesForThreeSecondsInMidLine() throws Exception {
    run.write("in/a.csv", "note,id\na,10\nb,2");
    List<Object> read = new ArrayList<>(start("csv", "").drain());
    for (long end = System.nanoTime() + Duration.ofSeconds(3).toNanos();
        System.nanoTime() < end; ) {
      run.source().awaitData(Duration.ofSeconds(1));
      read.addAll(run.follow());
    }
    run.append("in/a.csv", "0\n");
    read.addAll(run.follow());
    assertThat(read).containsExactly(10, 20);
  }

  @Test
  void readsALastLineOnceItsFileHasStoppedChanging() throws Exception {
    Path file = run.write("in/a.csv", "note,id\na,10\nb,20");
    assertThat(start("csv", "").drain()).containsExactly(10);
    Files.setLastModifiedTime(file, FileTime.fromMillis(System.currentTimeMillis() - 29_500));
    List<Object> read = run.follow();
    while (read.isEmpty()) {
      run.source().awaitData(Duration.ofSeconds(1));
      read = run.follow();
    }
    assertThat(read).containsExactly(20);
    run.append("in/a.csv", "\nc,30\n");
    assertThat(run.follow()).containsExactly(30);
  }

  @Test
  void aLineThatGrowsAfterItWasReadIsAGap() throws IOException {
    aged(run.write("in/a.csv", "note,id\nb,2"));
    assertThat(start("csv", "").drain()).containsExactly(2);
    run.append("in/a.csv", "0\n");
    assertThatThrownBy(run::follow).hasMessageContainingAll("in/a.csv", "onGap");
  }

  @ParameterizedTest
  @EnumSource(names = {"THIS_RUN", "FIXED"})
  void aBoundedReadWaitsAMomentForTheRestOfALine(SourceContext.End end) throws Exception {
    run.end = end;
    run.write("in/a.csv", "note,id\na,10\nb,2");
    run.write("in/b.csv", "note,id\nc,30");
    List<Object> read = new ArrayList<>();
    for (Split split : start("csv", "").source().plan()) {
      split.read(
          run,
          run,
          batch -> {
            if (read.isEmpty()) {
              run.append("in/a.csv", "0\n");
            }
            IntStream.range(0, batch.size()).forEach(row -> read.add(batch.row(row).get(0)));
          });
    }
    assertThat(read).containsExactly(10, 20, 30);
  }

  @ParameterizedTest
  @ValueSource(strings = {"json gzip", "avro", "parquet"})
  void aFileThatStaysCutShortStopsTheQuery(String kind) throws IOException {
    byte[] whole = contentOf(kind);
    Path file = run.write("in/a", Arrays.copyOf(whole, whole.length - 5));
    start(kind, "").drain();
    aged(file);
    assertThatThrownBy(run::follow).hasMessageContainingAll("in/a", "Replace");
  }

  @Test
  void takesTheColumnsFromTheFilesThatHaveAFooter() throws IOException {
    run.writeParquet("in/a.parquet", "id int", List.of(List.of(1)));
    run.write("in/b.parquet", "PAR1 and some pages");
    assertThat(run.start(new ParquetSourceDefinition(), "'path': 'in'").drain()).containsExactly(1);
  }

  @Test
  void readsAddedLinesAgainIfTheirBatchDidNotCommit() throws IOException {
    run.writeIds("in/a.json", 1);
    start("json", "").drain();
    run.append("in/a.json", linesOf(2));
    run.source().refresh();
    run.source().advance(List.of(run.source().plan().get(0).read(run, run, batch -> {})));
    run.append("in/a.json", linesOf(3));
    assertThat(start("json", "").drain()).containsExactly(2, 3);
  }

  @Test
  void aRewrittenFileIsAGapAndWhatIsAddedLaterIsRead() throws IOException {
    run.writeIds("in/a.json", 1);
    start("json", "").drain();
    run.write("in/a.json", "");
    assertThat(run.follow()).isEmpty();
    run.writeIds("in/a.json", 7, 8);
    assertThatThrownBy(run::follow).hasMessageContainingAll("in/a.json", "onGap");
    assertThat(start("json", ", 'onGap': 'warn'").drain()).isEmpty();
    run.append("in/a.json", linesOf(9));
    assertThat(start("json", "").drain()).containsExactly(9);
    assertThat(run.gaps).hasSize(1);
  }

  @Test
  void aTouchedFileIsNoGapButOneValueChangedInItsMiddleIs() throws IOException {
    String text = linesOf(IntStream.range(0, 50_000).toArray());
    Path file = run.write("in/a.json", text);
    start("json", "").drain();
    aged(file);
    assertThat(run.follow()).isEmpty();
    run.write("in/a.json", text.replace("25000", "99999"));
    assertThatThrownBy(run::follow).hasMessageContainingAll("in/a.json", "onGap");
  }

  @Test
  void aRewrittenParquetFileIsAGap() throws IOException {
    aged(run.writeParquet("in/a", "id int", List.of(List.of(1))));
    start("parquet", "").drain();
    run.writeParquet("in/a", "id int", List.of(List.of(2)));
    assertThatThrownBy(run::follow).hasMessageContainingAll("in/a", "onGap");
  }

  @Test
  void aFileThatIsDeletedWithALineHeldBackIsAGap() throws IOException {
    Path file = run.write("in/a.json", "{\"id\": 1}\n{\"id\": 2}");
    assertThat(start("json", "").drain()).containsExactly(1);
    Files.delete(file);
    assertThatThrownBy(run::follow).hasMessageContainingAll("in/a.json", "is gone");
  }

  @Test
  void onlyUnreadLinesHoldTheWatermarkAndAHeldBackOneDoes() throws IOException {
    run.write("in/a.json", "{\"ts\": 1700000001}\n");
    run.write("in/b.json", "{\"ts\": 1700000002}\n");
    run.start(new JsonSourceDefinition(), "'path': 'in', 'schema': 'ts timestamp'").drain();
    run.append("in/a.json", "{\"ts\": 1700000009}\n");
    run.append("in/b.json", "{\"ts\": 1700000005}");
    run.source().refresh();
    Hold atLastLine = new Hold.NotBefore(1_700_000_005_000_000L, "in/b.json");
    assertThat(run.hold()).isEqualTo(atLastLine);
    assertThat(run.drain()).hasSize(1);
    assertThat(run.hold()).isEqualTo(atLastLine);
    run.append("in/b.json", "\n");
    assertThat(run.follow()).hasSize(1);
    assertThat(run.hold()).isEqualTo(Hold.NONE);
  }
}
