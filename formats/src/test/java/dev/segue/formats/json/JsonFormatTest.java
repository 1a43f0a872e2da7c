package dev.segue.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.formats.Compression;
import dev.segue.formats.text.Outcome;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.error.Limits;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFormatTest {
  private static final JsonFormat FORMAT = new JsonFormat(TimeFormats.DEFAULT, null);
  private static final StructType SCHEMA = TypeParser.parseSchema("id int");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'id':1}\n{'id':2}",
        "{'id':1}\r\r{'id':2}\r",
        "{'id':1}{'id':2}",
        "\ufeff[\n  {\n    'id': 1\n  },\n  {'ID': 2},\n]\n",
        "{'id':1},\n{'id':2},\n",
        "[{'id':1}]\n[]\n[{'id':2}]"
      })
  void readsEveryLayout(String text) throws IOException {
    Outcome outcome = read(text);
    assertThat(outcome.rows).containsExactly("{'id':1}", "{'id':2}");
    assertThat(outcome.problems).isEmpty();
  }

  @Test
  void resumesAtTheNextLineThatOpensAnObject() throws IOException {
    Outcome outcome =
        read("{'id':1}\r\n{'id':\r\n{'id':3}\r\n\r\n[4]\r\noops\r\n{'id':'x'} {'id':7}\r\n{'id':8");
    assertThat(outcome.places).containsExactly("in, line 1", "in, line 3", "in, line 7");
    assertThat(outcome.badRecords)
        .containsExactly("{\"id\":", "[4]\r\noops", "{\"id\":\"x\"}", "{\"id\":8");
    assertThat(outcome.problems.get(0)).startsWith("in, line 2: this is not valid JSON");
  }

  @Test
  void doesNotTakeAPartOfAMalformedRecordForARecord() throws IOException {
    Outcome outcome =
        read("[\n  {\n    oops,\n    'parts': [\n      {'id': 9}\n    ]\n  },\n  {'id': 2}\n]");
    assertThat(outcome.rows).containsExactly("{'id':2}");
    assertThat(outcome.problems).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[{'id':1},\n", "[{'id':1}", "[{'id':1},{'id':2}"})
  void reportsAnArrayThatIsCutShort(String text) throws IOException {
    assertThat(read(text).problems).singleElement().asString().contains("cut short");
  }

  @Test
  void anArrayThatIsCutInsideARecordIsReportedOnce() throws IOException {
    assertThat(read("[{'id':1},{'id':\n").badRecords).containsExactly("{\"id\":");
  }

  @Test
  void limitsNesting() throws IOException {
    assertThat(read("{'id':1,'x':" + "[".repeat(199) + "]".repeat(199) + "}").problems).isEmpty();
    assertThat(read("{'x':" + "[".repeat(200) + "]".repeat(200) + "}").problems)
        .singleElement()
        .asString()
        .contains("200 levels");
  }

  @Test
  void limitsARecordAndGoesOnAfterIt() throws IOException {
    byte[] content = new byte[Limits.TEXT_RECORD_BYTES + 1000];
    Arrays.fill(content, (byte) 'x');
    ByteBuffer.wrap(content)
        .put("{\"s\":\"".getBytes(UTF_8))
        .position(content.length - 11)
        .put("\"}\n{\"id\":2}".getBytes(UTF_8));
    Outcome outcome = Outcome.read(FORMAT, SCHEMA, content);
    assertThat(outcome.problems).singleElement().asString().contains("line 1", "64 MiB");
    assertThat(outcome.places).containsExactly("in, line 2");
  }

  @Test
  void recordsMayStraddleOrOutgrowTheWindow() throws IOException {
    Random random = new Random(6);
    StringBuilder text = new StringBuilder();
    for (int id = 0; id < 60; id++) {
      text.append("{'pad':[")
          .append("true,\n-1.5e3,'é\\u00e9',".repeat(random.nextInt(id == 30 ? 90_000 : 3000)))
          .append("0],'id':")
          .append(id)
          .append("}\n");
    }
    assertThat(read(text.toString()).rows).hasSize(60).endsWith("{'id':59}");
  }

  @Test
  void infersTheUnionOfAllFiles() throws IOException {
    StructType schema =
        infer(
            "{'n':1,'x':1,'day':'2025-01-31','ts':'2025-01-31','zip':'012','none':null,'who':{'tags':[]},'mixed':1}\n{'n':'not counted', oops",
            "[{'N':2,'x':2.5,'ts':'2025-01-31T10:00:00Z','big':12345678901234567890,'who':{'tags':[{'a':true}],'age':3},'mixed':{}}]");
    assertThat(schema.toDdl())
        .isEqualTo(
            "n bigint, x double, day date, ts timestamp, zip string, none string, who struct<tags:array<struct<a:boolean>>,age:bigint>, mixed string, big string");
  }

  @Test
  void keepsNamesApartThatOneObjectHasInTwoCases() throws IOException {
    assertThat(infer("{'e':'trade','E':1}").toDdl()).isEqualTo("e string, E bigint");
  }

  @Test
  void saysWhyNothingCanBeInferred() {
    assertThatThrownBy(() -> infer("id,name\n1,a"))
        .hasMessageContainingAll("line 1", "`id,name`", "`schema`");
  }

  @Test
  void writesCompressedFilesButNotSnappy() throws IOException {
    for (Compression compression : List.of(Compression.GZIP, Compression.ZSTD)) {
      byte[] file =
          Outcome.write(
              new JsonFileEncoder(compression), SCHEMA, Batch.of(SCHEMA, List.of(List.of(1))));
      assertThat(Outcome.read(FORMAT, SCHEMA, file).rows).containsExactly("{'id':1}");
    }
    assertThatThrownBy(() -> new JsonFileEncoder(Compression.SNAPPY))
        .hasMessageContaining("`gzip` or `zstd`");
  }

  private StructType infer(String... texts) throws IOException {
    return Outcome.infer(
        FORMAT,
        folder,
        Stream.of(texts).map(text -> text.replace('\'', '"')).toArray(String[]::new));
  }

  /** Also checks that restarts change nothing. */
  private static Outcome read(String text) throws IOException {
    byte[] content = text.replace('\'', '"').getBytes(UTF_8);
    Outcome outcome = Outcome.read(FORMAT, SCHEMA, content);
    Outcome.readInPieces(FORMAT, SCHEMA, content, 1).assertSameAs(outcome);
    return outcome;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'id':1}{'id':2,oops}{'id':3} {'id':4}",
        "[{'id':1},{'id':2,oops},{'id':3},{'id':4}]",
        "{'id':1}{'id':2,'s':'a'b'}{'id':3}{'id':4}",
        "{'id':1}{'id':2,'parts':[{'id':8} {'id':9},{'id':10}]}{'id':3}{'id':4}",
        "null\n{'id':1}\nnullable\n{'id':3}null{'id':4}\nnull"
      })
  void aMalformedRecordTakesNoOtherWithIt(String text) throws IOException {
    Outcome outcome = Outcome.read(FORMAT, "id int", text.replace('\'', '"'));

    assertThat(outcome.rows).containsExactly("{'id':1}", "{'id':3}", "{'id':4}");
    assertThat(outcome.problems).hasSize(1);
  }

  @Test
  void infersNoDoubleThatWouldRoundANumber() throws IOException {
    String text =
        "{'a':1,'b':9007199254740993,'c':0.1234567890123456789,'d':1e400,'e':NaN}{'a':0.30000000000000004,'b':0.5}";

    assertThat(Outcome.infer(FORMAT, folder, text.replace('\'', '"')).toDdl())
        .isEqualTo("a double, b string, c string, d string, e double");
  }
}
