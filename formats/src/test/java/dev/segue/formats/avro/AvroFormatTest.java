package dev.segue.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.segue.formats.Cursor;
import dev.segue.formats.RecordReader;
import dev.segue.formats.UnfinishedFileException;
import dev.segue.formats.parquet.Collected;
import dev.segue.formats.parquet.MemoryFile;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.LocalStorage;
import dev.segue.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroFormatTest {
  @Test
  void intervalsKeepTheFieldsThatSparkNoted() {
    String schema =
        """
      {"type": "record", "name": "r", "fields": [
        {"name": "gap", "type": {"type": "long", "spark.sql.catalyst.type": "interval day"}},
        {"name": "term", "type": {"type": "int", "spark.sql.catalyst.type": "interval year to month"}},
        {"name": "odd", "type": {"type": "string", "spark.sql.catalyst.type": "interval day"}}]}""";
    assertThat(AvroColumns.of(schema).schema().toDdl())
        .isEqualTo("gap interval day, term interval year to month, odd string");
  }

  private static final String NAME = "in/a.avro";
  private static final StructType COLUMNS = TypeParser.parseSchema("id bigint, name string");
  private static final Path DATA =
      Path.of(System.getProperty("segue.root") + "/../shared/data/avro");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2", "xz"})
  void readsEveryCodec(String codec) throws IOException {
    assertThat(read(container(codec, "long", 300), COLUMNS).rows).isEqualTo(expected(300));
  }

  @Test
  void resumesAtAnyCursorWithTheSameFingerprint() throws IOException {
    byte[] content = container("deflate", "long", 300);
    Collected collected = new Collected(COLUMNS);
    Cursor cursor = Cursor.START;
    long fingerprint = 0;
    for (int step = 1; cursor.records() < 300; step++) {
      try (RecordReader reader = open(content, cursor, COLUMNS)) {
        collected.accept(requireNonNull(reader.next(step, collected)));
        assertThat(reader.atEnd()).isEqualTo(reader.cursor().records() == 300);
        cursor = reader.cursor();
        fingerprint = reader.fingerprint(fingerprint);
      }
    }

    assertThat(collected.rows).isEqualTo(expected(300));
    try (RecordReader reader = open(content, Cursor.START, COLUMNS)) {
      assertThat(requireNonNull(reader.next(1000, collected)).size()).isEqualTo(300);
      assertThat(reader.fingerprint(0)).isEqualTo(fingerprint).isNotZero();
    }
  }

  @Test
  void reportsMisfitsAndUnknownFields() throws IOException {
    Collected result = read(container("null", "long", 129), TypeParser.parseSchema("ID tinyint"));

    assertThat(result.rows).hasSize(128);
    assertThat(result.problems)
        .containsExactly(
            "in/a.avro: unknown name",
            "in/a.avro, record 129: column `ID`: `128` does not fit tinyint in gAIIbjEyOA==");
  }

  @Test
  void theSchemaIsTheUnionOfTheFiles() throws IOException {
    List<String> paths = new ArrayList<>();
    for (String type : List.of("int", "long", "boolean")) {
      paths.add(Files.write(folder.resolve(type + ".avro"), container("null", type, 0)).toString());
    }
    try (Storage storage = new LocalStorage()) {
      assertThat(new AvroFormat(ReaderSchema.NONE).schemaOf(storage, paths.subList(0, 2)))
          .isEqualTo(COLUMNS);
      assertThatThrownBy(() -> new AvroFormat(ReaderSchema.NONE).schemaOf(storage, paths))
          .hasMessageContaining(
              "boolean.avro: column `id` is boolean here, but bigint in an earlier schema");
    }
  }

  @Test
  void aBlockWithNoRecordsIsNotTheEnd() throws IOException {
    byte[] sound = container("null", "long", 3);
    int header = container("null", "long", 0).length;
    byte[] content = new byte[sound.length + 18];
    System.arraycopy(sound, 0, content, 0, header);
    System.arraycopy(sound, header, content, header + 18, sound.length - header);

    assertThat(read(content, COLUMNS).rows).isEqualTo(expected(3));
  }

  @Test
  void aFileCutAnywhereButBetweenBlocksIsNotTakenForWhole() throws IOException {
    byte[] content = container("deflate", "long", 3);
    int header = container("deflate", "long", 0).length;
    for (int length = 1; length < content.length; length++) {
      byte[] cut = Arrays.copyOf(content, length);
      if (length != header) {
        assertThatThrownBy(() -> read(cut, COLUMNS)).isInstanceOf(UnfinishedFileException.class);
      }
    }
  }

  @Test
  void aTruncatedOrForeignFileIsNamed() throws IOException {
    byte[] content = container("null", "long", 300);

    assertThatThrownBy(() -> read(Arrays.copyOf(content, content.length - 5), COLUMNS))
        .hasMessageStartingWith("in/a.avro: the file is damaged: it ends early");
    assertThatThrownBy(() -> read("id,name".getBytes(UTF_8), COLUMNS))
        .hasMessageStartingWith("in/a.avro: this is not an Avro container file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2"})
  void mutatedFilesGiveRowsOrAnError(String codec) throws IOException {
    byte[] sound = container(codec, "long", 60);
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 300; i++) {
      byte[] content = sound.clone();
      content[random.nextInt(content.length)] = (byte) random.nextInt();
      AvroFuzzer.fuzzerTestOneInput(content);
      try {
        read(content, COLUMNS);
      } catch (SegueException e) {
        assertThat(e).hasMessageStartingWith(NAME);
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  @Test
  void readsApachesTestFiles() throws IOException {
    assumeTrue(Files.isDirectory(DATA));

    assertThat(readPublic("weather-deflate"))
        .hasSize(5)
        .startsWith("{'station':'011990-99999','time':-619524000000,'temp':0}");
    assertThat(readPublic("alltypes_plain.zstandard").get(0))
        .startsWith("{'id':4,'bool_col':true,")
        .endsWith("'timestamp_col':'2009-03-01T00:00:00Z'}");
    assertThat(readPublic("nullable.impala").get(1))
        .startsWith("{'id':2,'int_array':[null,1,2,null,3,null],");
    assertThat(readPublic("timestamp_logical_types").get(1).split("1970-01-01T00:00:01Z"))
        .hasSize(7);
  }

  private static List<String> readPublic(String name) throws IOException {
    Path file = DATA.resolve(name + ".avro");
    try (Storage storage = new LocalStorage()) {
      return read(
              Files.readAllBytes(file),
              new AvroFormat(ReaderSchema.NONE).schemaOf(storage, List.of(file.toString())))
          .rows;
    }
  }

  private static List<String> expected(int rows) {
    return IntStream.range(0, rows).mapToObj(i -> "{'id':" + i + ",'name':'n" + i + "'}").toList();
  }

  private static RecordReader open(byte[] content, Cursor from, StructType schema)
      throws IOException {
    return new AvroFormat(ReaderSchema.NONE)
        .open(new MemoryFile(content), NAME, from, Projection.all(schema));
  }

  private static Collected read(byte[] content, StructType schema) throws IOException {
    Collected collected = new Collected(schema);
    try (RecordReader reader = open(content, Cursor.START, schema)) {
      for (Batch batch = reader.next(100, collected);
          batch != null;
          batch = reader.next(100, collected)) {
        collected.accept(batch);
      }
    }
    return collected;
  }

  private static byte[] container(String codec, String idType, int rows) throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(
                """
        {"type": "record", "name": "r", "fields": [{"name": "id", "type": "%s"}, {"name": "name", "type": "string"}]}
        """
                    .formatted(idType));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (DataFileWriter<GenericRecord> writer =
        new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer
          .setCodec(CodecFactory.fromString(codec))
          .setSyncInterval(300)
          .create(schema, out, new byte[16]);
      for (long id = 0; id < rows; id++) {
        GenericRecord record = new GenericData.Record(schema);
        record.put("id", id);
        record.put("name", "n" + id);
        writer.append(record);
      }
    }
    return out.toByteArray();
  }
}
