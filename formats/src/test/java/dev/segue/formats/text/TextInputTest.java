package dev.segue.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.formats.Cursor;
import dev.segue.formats.RecordFormat;
import dev.segue.formats.RecordReader;
import dev.segue.formats.json.JsonFormat;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.StructType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextInputTest {
  private static final RecordFormat JSON = new JsonFormat(TimeFormats.DEFAULT);
  private static final StructType SCHEMA = TypeParser.parseSchema("s string");
  private static final String TEXT = "{\"s\":\"Zoë – 5 €\"}\r\n{\"s\":\"b\"}\r\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UTF-8",
        "UTF-16",
        "UTF-16LE",
        "UTF-16BE",
        "x-UTF-16LE-BOM",
        "UTF-32LE",
        "X-UTF-32BE-BOM",
        "windows-1252"
      })
  void detectsTheEncoding(String encoding) throws IOException {
    byte[] content = TEXT.getBytes(Charset.forName(encoding));
    assertThat(Outcome.readInPieces(JSON, SCHEMA, content, 1).rows)
        .containsExactly("{'s':'Zoë – 5 €'}", "{'s':'b'}");
  }

  @Test
  void findsWindows1252FarIntoAFile() throws IOException {
    byte[] content =
        ("{\"s\":\"plain\"}\n".repeat(30_000) + "{\"s\":\"é\"}")
            .getBytes(Charset.forName("windows-1252"));
    assertThat(Outcome.read(JSON, SCHEMA, content).rows).endsWith("{'s':'é'}");
  }

  @Test
  void aDamagedByteInUtf8IsABadRecord() throws IOException {
    byte[] content = TEXT.getBytes(UTF_8);
    content[content.length - 5] = (byte) 0xe9;
    assertThat(Outcome.read(JSON, SCHEMA, content).problems)
        .singleElement()
        .asString()
        .contains("line 2", "not valid UTF-8");
  }

  @Test
  void refusesToReadAnotherScriptAsWestern() {
    byte[] content = "{\"s\":\"Нижний Новгород\"}".getBytes(Charset.forName("windows-1251"));
    assertThatThrownBy(() -> Outcome.read(JSON, SCHEMA, content))
        .hasMessageContaining("`encoding`");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zstd", "bzip2"})
  void decompressesEveryMember(String codec) throws IOException {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    joined.write(compress(codec));
    joined.write(compress(codec));
    Outcome.readInPieces(JSON, SCHEMA, joined.toByteArray(), 1)
        .assertSameAs(Outcome.read(JSON, "s string", TEXT + TEXT));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zstd", "bzip2"})
  void namesATruncatedFile(String codec) throws IOException {
    byte[] whole = compress(codec);
    assertThatThrownBy(() -> Outcome.read(JSON, SCHEMA, Arrays.copyOf(whole, whole.length - 6)))
        .isInstanceOf(SegueException.class)
        .hasMessageStartingWith("in is damaged or cut short");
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
