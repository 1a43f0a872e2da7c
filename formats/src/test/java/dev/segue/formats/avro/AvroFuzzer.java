package dev.segue.formats.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.formats.Cursor;
import dev.segue.formats.RecordReader;
import dev.segue.formats.parquet.Collected;
import dev.segue.formats.parquet.MemoryFile;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.List;

/**
 * A Jazzer target: any bytes give rows, bad records, or an error that names the file. The input is
 * a container file, or else a schema, a line feed and one bare record.
 */
public final class AvroFuzzer {
  private static final String NAME = "in.avro";

  /** A few bytes can soundly hold a million empty records. */
  private static final int MOST_RECORDS = 300;

  /** The seeds' columns in other types, so that values are converted and skipped too. */
  private static final StructType DRIFTED =
      TypeParser.parseSchema(
          "a string, b decimal(9, 2), c timestamp, items array<tinyint>, who struct<a: float>");

  private AvroFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    String text = new String(input, ISO_8859_1);
    int lineEnd = text.indexOf('\n');
    if (text.startsWith("Obj") || lineEnd < 0) {
      readContainer(input, DRIFTED);
      readContainer(input, columnsOf(schemaOf(input)));
    } else {
      String schema = text.substring(0, lineEnd);
      decodeRecord(schema, input, lineEnd + 1, DRIFTED);
      decodeRecord(schema, input, lineEnd + 1, columnsOf(schema));
    }
  }

  private static String schemaOf(byte[] content) throws IOException {
    try {
      return new Container(new MemoryFile(content)).schemaJson();
    } catch (SegueException refused) {
      return "";
    }
  }

  private static StructType columnsOf(String schema) {
    try {
      return AvroColumns.of(schema).schema();
    } catch (SegueException refused) {
      return StructType.EMPTY;
    }
  }

  /** A bad record must leave nothing behind for the next one. */
  private static void decodeRecord(String schema, byte[] input, int start, StructType columns) {
    AvroDecoder decoder = new AvroDecoder(Projection.all(columns), ReaderSchema.NONE);
    String problem = decoder.decode(schema, input, start, input.length - start);
    assertThat(decoder.decode(schema, input, start, input.length - start)).isEqualTo(problem);
    Collected collected = new Collected(columns);
    collected.accept(decoder.flush());
    assertThat(collected.rows).hasSize(problem == null ? 2 : 0);
    assertThat(collected.rows.stream().distinct()).hasSizeLessThan(2);
  }

  private static void readContainer(byte[] content, StructType columns) throws IOException {
    try {
      List<String> whole = read(content, columns, MOST_RECORDS);
      assertThat(read(content, columns, MOST_RECORDS / 10)).isEqualTo(whole);
    } catch (SegueException e) {
      assertThat(e).hasMessageStartingWith(NAME);
    }
  }

  /** Reads with a new reader for every few records. */
  private static List<String> read(byte[] content, StructType columns, int step)
      throws IOException {
    Collected collected = new Collected(columns);
    Cursor cursor = Cursor.START;
    while (cursor.records() < MOST_RECORDS) {
      try (RecordReader reader =
          new AvroFormat(ReaderSchema.NONE)
              .open(new MemoryFile(content), NAME, cursor, Projection.all(columns))) {
        if (reader.atEnd()) {
          break;
        }
        int count = (int) Math.min(step, MOST_RECORDS - cursor.records());
        collected.accept(requireNonNull(reader.next(count, collected)));
        cursor = reader.cursor();
      }
    }
    return collected.rows;
  }
}
