package dev.segue.integration.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.api.Row;
import dev.segue.api.internal.BatchReceiver;
import dev.segue.connectors.kafka.sink.KafkaSinkDefinition;
import dev.segue.connectors.kafka.source.KafkaSourceDefinition;
import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.FileEncoder;
import dev.segue.formats.csv.CsvFileEncoder;
import dev.segue.formats.json.JsonFileEncoder;
import dev.segue.formats.parquet.ParquetFileEncoder;
import dev.segue.sinks.callback.ForeachBatchSink;
import dev.segue.sinks.callback.MemorySink;
import dev.segue.sinks.console.ConsoleSinkDefinition;
import dev.segue.sinks.file.CsvSinkDefinition;
import dev.segue.sinks.file.JsonSinkDefinition;
import dev.segue.sinks.file.ParquetSinkDefinition;
import dev.segue.sources.file.AvroSourceDefinition;
import dev.segue.sources.file.CsvSourceDefinition;
import dev.segue.sources.file.JsonSourceDefinition;
import dev.segue.sources.file.ParquetSourceDefinition;
import dev.segue.sources.rate.RateSourceDefinition;
import dev.segue.spi.error.Location;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.option.Node;
import dev.segue.spi.sink.SinkDefinition;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.testkit.KafkaBroker;
import dev.segue.testkit.SinkContract;
import dev.segue.testkit.SourceContract;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The built-in sources and sinks keep the test kit's contracts. */
class ConnectorContractsTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private static final Pattern TEXT = Pattern.compile("row (-?\\d+)");

  @TempDir Path folder;

  private static Row[] rows(int from, int to) {
    return IntStream.range(from, to).mapToObj(Row::of).toArray(Row[]::new);
  }

  private static List<Long> idsIn(String text) {
    return TEXT.matcher(text).results().map(id -> Long.valueOf(id.group(1))).toList();
  }

  static Stream<SourceDefinition<?>> fileSources() {
    return Stream.of(
        new JsonSourceDefinition(),
        new CsvSourceDefinition(),
        new ParquetSourceDefinition(),
        new AvroSourceDefinition());
  }

  @ParameterizedTest
  @MethodSource("fileSources")
  void fileSource(SourceDefinition<?> source) throws IOException {
    write(source.name(), 0, 5);
    write(source.name(), 5, 8);
    SourceContract.of(source, Map.of("path", folder, "schema", "id int", "maxRowsPerTrigger", 3))
        .thenArriving(() -> write(source.name(), 8, 12), rows(8, 12))
        .verify(rows(0, 8));
  }

  @Test
  void kafkaSource() {
    String topic = KAFKA.createTopic("in", 2);
    KAFKA.send(topic, 0, Events.ids(0, 3));
    KAFKA.send(topic, 1, Events.ids(3, 5));
    SourceContract.of(
            new KafkaSourceDefinition(),
            Map.of(
                "bootstrapServers", KAFKA.bootstrapServers(), "topic", topic, "schema", "id int"))
        .thenArriving(() -> KAFKA.send(topic, 1, Events.ids(5, 8)), rows(5, 8))
        .verify(rows(0, 5));
  }

  @Test
  void rateSource() {
    AtomicReference<Instant> now = new AtomicReference<>(Events.START);
    InstantSource time = now::get;
    SourceContract.of(new RateSourceDefinition(), Map.of())
        .clock(time.withZone(ZoneOffset.UTC))
        .thenArriving(
            () -> now.set(Events.START.plusSeconds(3)),
            IntStream.range(0, 3)
                .mapToObj(n -> Row.of(Events.START.plusSeconds(n), n))
                .toArray(Row[]::new))
        .verify();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0s", "1h"})
  void fileSinks(String publishEvery) {
    for (SinkDefinition<?> sink : List.of(new JsonSinkDefinition(), new CsvSinkDefinition())) {
      Path out = folder.resolve(sink.name());
      SinkContract.of(sink, Map.of("path", out, "publishEvery", publishEvery))
          .verify(
              () -> {
                List<Long> ids = new ArrayList<>();
                for (Path file : published(out)) {
                  ids.addAll(idsIn(Files.readString(file)));
                }
                return ids;
              });
    }
    Path out = folder.resolve("parquet");
    SinkContract.of(new ParquetSinkDefinition(), Map.of("path", out, "publishEvery", publishEvery))
        .verify(
            () ->
                published(out).isEmpty()
                    ? List.<Number>of()
                    : Outputs.idsInParquet(out).stream().map(Number.class::cast).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"exactlyOnce", "atLeastOnce"})
  void kafkaSink(String guarantee) {
    String topic = KAFKA.createTopic("out", 2);
    SinkContract contract =
        SinkContract.of(
            new KafkaSinkDefinition(),
            Map.of(
                "bootstrapServers",
                KAFKA.bootstrapServers(),
                "topic",
                topic,
                "key",
                "id",
                "guarantee",
                guarantee));
    (guarantee.equals("atLeastOnce") ? contract.atLeastOnce() : contract)
        .verify(() -> idsIn(KAFKA.readCommitted(topic).toString()));
  }

  @Test
  void callbackSinks() {
    for (SinkDefinition<?> sink : List.of(new ForeachBatchSink(), new MemorySink())) {
      Map<Long, List<Long>> batches = new HashMap<>();
      BatchReceiver receiver =
          (batchId, schema, rows) -> {
            List<Long> ids = new ArrayList<>();
            rows.forEach(
                batch ->
                    IntStream.range(0, batch.size())
                        .forEach(row -> ids.add((Long) batch.column(0).value(row))));
            batches.put(batchId, ids);
          };
      SinkContract.of(sink, Map.of("receiver", new Node.Attached(receiver, Location.NOWHERE)))
          .verify(() -> batches.values().stream().flatMap(List::stream).toList());
    }
  }

  @Test
  @ResourceLock(Resources.SYSTEM_OUT)
  void consoleSink() {
    PrintStream original = System.out;
    ByteArrayOutputStream shown = new ByteArrayOutputStream();
    System.setOut(new PrintStream(shown, true, UTF_8));
    try {
      SinkContract.of(new ConsoleSinkDefinition(), Map.of("rows", 1000))
          .verify(() -> idsIn(shown.toString(UTF_8)));
    } finally {
      System.setOut(original);
    }
  }

  private static List<Path> published(Path out) throws IOException {
    try (Stream<Path> files = Files.list(Files.createDirectories(out))) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  private void write(String format, int from, int to) throws IOException {
    OutputStream out = Files.newOutputStream(folder.resolve(from + "." + format));
    if (format.equals("avro")) {
      writeAvro(out, from, to);
      return;
    }
    StructType schema = TypeParser.parseSchema("id int");
    FileEncoder encoder =
        switch (format) {
          case "json" -> new JsonFileEncoder(Compression.NONE);
          case "csv" -> new CsvFileEncoder(Compression.NONE, false, true);
          default -> new ParquetFileEncoder(Compression.NONE);
        };
    try (BatchWriter file = encoder.open(out, schema)) {
      file.write(Batch.of(schema, IntStream.range(from, to).mapToObj(List::of).toList()));
    }
  }

  private static void writeAvro(OutputStream out, int from, int to) throws IOException {
    Schema schema = SchemaBuilder.record("row").fields().requiredInt("id").endRecord();
    try (DataFileWriter<GenericRecord> file =
        new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      file.create(schema, out);
      for (int id = from; id < to; id++) {
        file.append(new GenericRecordBuilder(schema).set("id", id).build());
      }
    }
  }
}
