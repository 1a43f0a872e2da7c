package dev.segue.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.formats.BatchWriter;
import dev.segue.formats.Cursor;
import dev.segue.formats.FileEncoder;
import dev.segue.formats.RecordFormat;
import dev.segue.formats.RecordReader;
import dev.segue.formats.json.JsonEncoder;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.LocalStorage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that reading a file gave. Rows are shown as JSON with single quotes, which keeps tests
 * legible.
 */
public final class Outcome implements ReadProblems {
  public final List<List<@Nullable Object>> values = new ArrayList<>();
  public final List<String> rows = new ArrayList<>();
  public final List<String> places = new ArrayList<>();
  public final List<String> problems = new ArrayList<>();
  public final List<String> badRecords = new ArrayList<>();
  public final Set<String> unknownFields = new LinkedHashSet<>();
  public long fingerprint;

  public static Outcome read(RecordFormat format, String schema, String text) throws IOException {
    return read(format, TypeParser.parseSchema(schema), text.getBytes(UTF_8));
  }

  public static Outcome read(RecordFormat format, StructType schema, byte[] content)
      throws IOException {
    Outcome outcome = new Outcome();
    try (RecordReader reader =
        format.open(new BytesFile(content), "in", Cursor.START, withPositions(schema))) {
      for (Batch batch = reader.next(Batch.ROWS, outcome);
          batch != null;
          batch = reader.next(Batch.ROWS, outcome)) {
        outcome.add(batch, schema);
      }
      outcome.fingerprint = reader.fingerprint(0);
    }
    return outcome;
  }

  /** Reads with a new reader for every few records. */
  public static Outcome readInPieces(
      RecordFormat format, StructType schema, byte[] content, int records) throws IOException {
    Outcome outcome = new Outcome();
    Cursor cursor = Cursor.START;
    while (true) {
      try (RecordReader reader =
          format.open(new BytesFile(content), "in", cursor, withPositions(schema))) {
        Batch batch = reader.next(records, outcome);
        if (batch == null) {
          return outcome;
        }
        outcome.add(batch, schema);
        outcome.fingerprint = reader.fingerprint(outcome.fingerprint);
        assertThat(reader.cursor().records()).isGreaterThan(cursor.records());
        cursor = reader.cursor();
        if (reader.atEnd()) {
          return outcome;
        }
      }
    }
  }

  /** The schema that is inferred from some files. */
  public static StructType infer(RecordFormat format, Path folder, String... texts)
      throws IOException {
    List<String> paths = new ArrayList<>();
    for (String text : texts) {
      paths.add(Files.writeString(folder.resolve("file" + paths.size()), text).toString());
    }
    return format.schemaOf(new LocalStorage(), paths);
  }

  public static byte[] write(FileEncoder encoder, StructType schema, Batch batch)
      throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (BatchWriter writer = encoder.open(file, schema)) {
      writer.write(batch);
    }
    return file.toByteArray();
  }

  private static Projection withPositions(StructType schema) {
    return new Projection(schema, Projection.all(schema).used(), true);
  }

  private void add(Batch batch, StructType schema) {
    JsonEncoder encoder = new JsonEncoder(schema);
    assertThat(batch.columns()).allMatch(column -> column.size() == batch.size());
    for (int row = 0; row < batch.size(); row++) {
      ByteWriter json = new ByteWriter(64);
      encoder.write(batch, row, json);
      assertThat(Utf8.isValid(json.array(), 0, json.size())).isTrue();
      rows.add(new String(json.toByteArray(), UTF_8).replace('"', '\''));
      values.add(batch.row(row));
      places.add(requireNonNull(batch.origin()).describe(row));
    }
  }

  @Override
  public void malformed(String position, String record, String message) {
    problems.add(position + ": " + message);
    badRecords.add(record);
  }

  @Override
  public void unknownField(String name, String position) {
    unknownFields.add(name);
  }

  public void assertSameAs(Outcome other) {
    assertThat(rows).isEqualTo(other.rows);
    assertThat(places).isEqualTo(other.places);
    assertThat(badRecords).isEqualTo(other.badRecords);
    assertThat(fingerprint).isEqualTo(other.fingerprint);
  }
}
