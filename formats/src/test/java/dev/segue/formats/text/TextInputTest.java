package dev.segue.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.formats.Cursor;
import dev.segue.formats.RecordFormat;
import dev.segue.formats.RecordReader;
import dev.segue.formats.json.JsonFormat;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.util.ReflectionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextInputTest {
  private static final RecordFormat JSON = new JsonFormat(TimeFormats.DEFAULT, null);
  private static final StructType SCHEMA = TypeParser.parseSchema("s string");
  private static final String TEXT = "{\"s\":\"Zoë – 5 €\"}\r\n{\"s\":\"b\"}\r\n";

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16BE", "UTF-16LE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkWinsOverTheOption(String encoding) throws IOException {
    byte[] content = ("\ufeff" + TEXT).getBytes(Charset.forName(encoding));

    for (RecordFormat format : List.of(JSON, new JsonFormat(TimeFormats.DEFAULT, "GBK"))) {
      assertThat(Outcome.readInPieces(format, SCHEMA, content, 1).rows)
          .containsExactly("{'s':'Zoë – 5 €'}", "{'s':'b'}");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-32BE", "windows-1252", "GB18030"})
  void readsTheEncodingThatItIsTold(String encoding) throws IOException {
    byte[] content = TEXT.getBytes(Charset.forName(encoding));
    RecordFormat told = new JsonFormat(TimeFormats.DEFAULT, encoding);

    Outcome pieces = Outcome.readInPieces(told, SCHEMA, content, 1);
    assertThat(pieces.rows).containsExactly("{'s':'Zoë – 5 €'}", "{'s':'b'}");
    pieces.assertSameAs(Outcome.read(told, SCHEMA, content));
  }

  @Test
  void neverGuessesAnEncoding() throws IOException {
    Outcome western = Outcome.read(JSON, SCHEMA, TEXT.getBytes(Charset.forName("windows-1252")));
    assertThat(western.rows).containsExactly("{'s':'b'}");
    assertThat(western.problems).singleElement().asString().contains("line 1", "`encoding`");
    assertThatThrownBy(() -> Outcome.read(JSON, SCHEMA, TEXT.getBytes(StandardCharsets.UTF_16LE)))
        .hasMessageContaining("`encoding`");
  }

  @Test
  void resumesAtTheSameRecordOnceTheEncodingIsCorrected() throws IOException {
    byte[] content =
        ("{\"s\":\"" + "é".repeat(20) + "\"}\n{\"s\":\"b\"}\n{\"s\":\"c\"}\n")
            .getBytes(StandardCharsets.ISO_8859_1);
    Outcome outcome = new Outcome();
    Cursor cursor;
    try (RecordReader reader =
        JSON.open(new BytesFile(content), "in", Cursor.START, Projection.all(SCHEMA))) {
      reader.next(2, outcome);
      cursor = reader.cursor();
    }

    try (RecordReader reader =
        new JsonFormat(TimeFormats.DEFAULT, "latin1")
            .open(new BytesFile(content), "in", cursor, Projection.all(SCHEMA))) {
      assertThat(requireNonNull(reader.next(10, outcome)).row(0)).containsExactly("c");
    }
  }

  @Test
  void aDamagedByteInUtf8IsABadRecord() throws IOException {
    byte[] content = TEXT.getBytes(UTF_8);
    content[content.length - 5] = (byte) 0xe9;
    assertThat(Outcome.read(JSON, SCHEMA, content).problems)
        .singleElement()
        .asString()
        .contains("line 2", "`encoding`");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zstd", "bzip2", "xz", "deflate", "lz4-framed", "snappy-framed"})
  void decompressesEveryMember(String codec) throws IOException {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    joined.write(compress(codec));
    joined.write(compress(codec));
    Outcome.readInPieces(JSON, SCHEMA, joined.toByteArray(), 1)
        .assertSameAs(Outcome.read(JSON, "s string", TEXT + TEXT));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zstd", "bzip2", "xz", "deflate", "lz4-framed", "snappy-framed"})
  void namesATruncatedFile(String codec) throws IOException {
    byte[] whole = compress(codec);
    assertThatThrownBy(() -> Outcome.read(JSON, SCHEMA, Arrays.copyOf(whole, whole.length - 6)))
        .isInstanceOf(SegueException.class)
        .hasMessageStartingWith("in is damaged or cut short");
  }

  @ParameterizedTest
  @ValueSource(classes = {SnappyCodec.class, Lz4Codec.class, DefaultCodec.class})
  void readsWhatHadoopCompressed(Class<? extends CompressionCodec> kind) throws IOException {
    CompressionCodec codec = ReflectionUtils.newInstance(kind, new Configuration(false));
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (OutputStream out = codec.createOutputStream(file)) {
      out.write(TEXT.getBytes(UTF_8));
      out.write(TEXT.repeat(20_000).getBytes(UTF_8));
    }
    String name = "in" + codec.getDefaultExtension();

    assertThat(countRows(name, file.toByteArray())).isEqualTo(40_002);
    assertThatThrownBy(() -> countRows(name, Arrays.copyOf(file.toByteArray(), file.size() - 9)))
        .hasMessageStartingWith(name + " is damaged or cut short");
  }

  @Test
  void namesTheLimitOnAnXzDictionary() throws IOException {
    // The first block's header has the dictionary's size, and then a checksum.
    ByteBuffer file = ByteBuffer.wrap(compress("xz")).order(ByteOrder.LITTLE_ENDIAN);
    file.put(16, (byte) 36);
    CRC32 checksum = new CRC32();
    checksum.update(file.array(), 12, 8);
    file.putInt(20, (int) checksum.getValue());

    assertThatThrownBy(() -> countRows("in.xz", file.array()))
        .hasMessageContaining("in.xz needs 1024 MiB to be decompressed, over the limit of 128 MiB");
  }

  private static long countRows(String name, byte[] content) throws IOException {
    try (RecordReader reader =
        JSON.open(new BytesFile(content), name, Cursor.START, Projection.all(SCHEMA))) {
      while (!reader.atEnd()) {
        reader.next(Batch.ROWS, ReadProblems.REFUSED);
      }
      return reader.cursor().records();
    }
  }

  @Test
  void namesAFormatThatIsNotText() {
    assertThatThrownBy(() -> Outcome.read(JSON, "s string", "PAR1\u0015..."))
        .hasMessageContaining("`parquet`");
  }

  @Test
  void seeksInAPlainFile() throws IOException {
    BytesFile file = new BytesFile("{\"s\":\"x\"}\n".repeat(300_000).getBytes(UTF_8));
    try (RecordReader reader =
        JSON.open(
            file, "in", new Cursor(299_999, file.length() - 11, 299_999), Projection.all(SCHEMA))) {
      assertThat(requireNonNull(reader.next(10, new Outcome())).size()).isOne();
      assertThat(reader.atEnd()).isTrue();
      assertThat(reader.cursor()).isEqualTo(new Cursor(300_000, file.length() - 1, 300_000));
      assertThat(file.bytesRead()).isLessThan(file.length() / 4);
    }
  }

  @Test
  void theFingerprintSeesContentAndOrder() throws IOException {
    Set<Long> fingerprints = new HashSet<>();
    for (String text : List.of("{\"s\":1}{\"s\":2}", "{\"s\":2}{\"s\":1}", "{\"s\":1}{\"s\":3}")) {
      fingerprints.add(Outcome.read(JSON, "s string", text).fingerprint);
    }
    assertThat(fingerprints).hasSize(3);
  }

  private static byte[] compress(String codec) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (OutputStream out =
        new CompressorStreamFactory().createCompressorOutputStream(codec, file)) {
      out.write(TEXT.getBytes(UTF_8));
    }
    return file.toByteArray();
  }
}
