package dev.segue.benchmarks.kernels;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.segue.formats.Cursor;
import dev.segue.formats.RecordReader;
import dev.segue.formats.csv.CsvDialect;
import dev.segue.formats.csv.CsvFormat;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** Reads a file whose fields are all quoted into text columns, beside FastCSV filling the same. */
public class CsvBenchmark extends KernelBenchmark {
  private static final StructType COLUMNS =
      TypeParser.parseSchema("id string, ts string, name string, amount string, note string");

  private final Path file =
      Path.of(System.getProperty("java.io.tmpdir"), UUID.randomUUID() + ".csv");

  @Setup
  public void write() throws IOException {
    Random random = new Random(1);
    StringBuilder text = new StringBuilder("id,ts,name,amount,note\n");
    for (int row = 0; row < SampleEvents.ROWS; row++) {
      text.append(
          "\"%d\",\"%s\",\"Smith, user %d\",\"%d.50\",\"%s\"\n"
              .formatted(
                  row,
                  Instant.ofEpochSecond(1_735_689_600L + row),
                  random.nextInt(100_000),
                  random.nextInt(1000),
                  row % 10 == 0 ? "a \"\"quoted\"\" word" : "nothing to report"));
    }
    Files.writeString(file, text);
  }

  @TearDown
  public void delete() throws IOException {
    Files.delete(file);
  }

  @Benchmark
  public void segue(Blackhole sink) throws IOException {
    CsvFormat format = new CsvFormat(CsvDialect.DEFAULT, TimeFormats.DEFAULT);
    try (RecordReader reader =
        format.open(
            new LocalStorage().open(file.toString()),
            "in",
            Cursor.START,
            Projection.all(COLUMNS))) {
      while (!reader.atEnd()) {
        sink.consume(reader.next(Batch.ROWS, ReadProblems.REFUSED));
      }
    }
  }

  @Benchmark
  public void fastCsv(Blackhole sink) throws IOException {
    List<BytesBuilder> columns =
        Stream.generate(() -> new BytesBuilder(Primitive.STRING, Batch.ROWS))
            .limit(COLUMNS.size())
            .toList();
    try (CsvReader<CsvRecord> reader = CsvReader.builder().ofCsvRecord(file)) {
      for (CsvRecord record : reader) {
        for (int field = 0; field < columns.size(); field++) {
          columns.get(field).append(record.getField(field));
        }
        if (columns.get(0).size() == Batch.ROWS) {
          columns.forEach(column -> sink.consume(column.build()));
        }
      }
    }
  }
}
