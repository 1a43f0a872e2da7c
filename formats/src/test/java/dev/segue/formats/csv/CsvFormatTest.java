package dev.segue.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.formats.Compression;
import dev.segue.formats.text.Outcome;
import dev.segue.formats.text.RandomInput;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFormatTest {
  private static final CsvFormat FORMAT = format(CsvDialect.DEFAULT);
  private static final String COLUMNS = "id bigint, name string, amount double";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name,amount\n1,'Zoë, Jr.',1234.5\n2,Li,\n",
        "\ufeffid;name;amount\r\n1;Zoë, Jr.;1234,5\r\n;;\r\n2;Li;\r\n",
        "id\tname\tamount\r1\tZoë, Jr.\t1 234,5\r  \r2\tLi\tNA",
        "id|name|amount|\n1|Zoë, Jr.|1,234.5|\n2|Li||\n",
        "id,name,amount\n1,'Zoë, Jr.',1234.5,\n2,Li,,\n",
        "sep=;\nid;name;amount\n1;Zoë, Jr.;1.234,5\n2;Li;\n",
        "'id','name','amount'\n'1','Zoë, Jr.','1234,5'\n'','',''\n'2','Li',''\n",
        "id, name, amount\n1, 'Zoë, Jr.', 1234.5\n2, Li, \n",
        " id ,name\u00a0,amount \n1,'Zoë, Jr.',1.2345e3\nid,name,amount\n2,Li,NULL\n",
        "Orders, March\n\nid;name;amount\n1;Zoë, Jr.;1234,5\n2;Li;\n",
        "Orders, March, 2025\n\nid,name,amount\n1,'Zoë, Jr.',1234.5\n2,Li,\n",
        "Orders,,\n,,\nid,name,amount\n1,'Zoë, Jr.',1234.5\n2,Li,\n",
        "# Exported: Monday\n# By: me, you, them\nid,name,amount\n1,'Zoë, Jr.',1234.5\n2,Li,\n",
        "Account,7\nFrom,2025-01-01\nTo,2025-02-01\nPages,1\n\nid,name,amount\n1,'Zoë, Jr.',1234.5\n2,Li,\n",
        "Who,,What\nid,name,amount\n1,'Zoë, Jr.',1234.5\n2,Li,\n"
      })
  void readsATableHoweverItWasSaved(String saved) throws IOException {
    Outcome outcome = read(FORMAT, COLUMNS, saved);
    assertThat(outcome.problems).isEmpty();
    assertThat(outcome.rows)
        .containsExactly("{'id':1,'name':'Zoë, Jr.','amount':1234.5}", "{'id':2,'name':'Li'}");
    assertThat(infer(saved)).isEqualTo(COLUMNS);
  }

  @Test
  void neverTakesDataForTheHeader() throws IOException {
    assertThat(infer(",name\nx,bob\ny,7")).isEqualTo("_c0 string, name string");
    assertThat(infer("Report\ncountry,2019,2020\nDE,1,2\nFR,NA,NA\nIT,3,4"))
        .isEqualTo("country string, `2019` bigint, `2020` bigint");
    assertThat(infer("a,b\n\nx,y\n\nz,1")).isEqualTo("a string, b string");
    assertThatThrownBy(() -> infer("id,name\n1,a,b\n2,c,d"))
        .hasMessageContainingAll("line 2", "3 fields");
  }

  @Test
  void matchesColumnsByName() throws IOException {
    Outcome outcome = read(FORMAT, COLUMNS, "Extra,NAME,Id\nx, a ,1");
    assertThat(outcome.rows).containsExactly("{'id':1,'name':' a '}");
    assertThat(outcome.unknownFields).containsExactly("Extra");
  }

  @Test
  void aSingleColumnIsNotSplit() throws IOException {
    assertThat(read(FORMAT, "amount double", "amount\n1,5\n2,25").rows)
        .containsExactly("{'amount':1.5}", "{'amount':2.25}");
    assertThat(infer("amount\n1,5\n2,25")).isEqualTo("amount double");
    assertThat(infer("note\nhello\nyes, please\nbye")).isEqualTo("note string");
  }

  @Test
  void readsQuotesDoubledEscapedOrBare() throws IOException {
    Outcome outcome =
        read(
            FORMAT,
            "name string, id int",
            "name,id\n'a\r\n''b''',1\n'say \\'hi\\'',2\n5' nail,3\n'C:\\',4");
    assertThat(outcome.values)
        .extracting(row -> row.get(0))
        .containsExactly("a\r\n\"b\"", "say \"hi\"", "5\" nail", "C:\\");
    assertThat(outcome.places)
        .containsExactly("in, line 2", "in, line 4", "in, line 5", "in, line 6");
  }

  @Test
  void goesOnAfterBadRows() throws IOException {
    Outcome outcome =
        read(
            FORMAT,
            COLUMNS,
            "id,name,amount\n1,a\n2,Smith, J,\n3,'open,1\n4,'d',1\nfive,e,1\n6,f,1\n7,'never,1\n8,h,1\n");
    assertThat(outcome.values).extracting(row -> row.get(0)).containsExactly(4L, 6L, 8L);
    assertThat(outcome.problems)
        .satisfiesExactly(
            problem -> assertThat(problem).contains("line 2", "2 fields", "has 3"),
            problem -> assertThat(problem).contains("line 3", "4 fields"),
            problem -> assertThat(problem).contains("line 4", "quote"),
            problem -> assertThat(problem).contains("line 6", "`id`", "`five`"),
            problem -> assertThat(problem).contains("line 8", "never closed"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"id,amount\n1,'1,234'", "id;amount\n1;1,234", "id;amount\n1;1.234"})
  void neverGuessesAnAmbiguousNumber(String text) throws IOException {
    assertThat(read(FORMAT, COLUMNS, text).problems)
        .singleElement()
        .asString()
        .contains("234` is ambiguous", "`decimal`");
  }

  @Test
  void otherValuesOrTheOptionSettleTheDecimalMark() throws IOException {
    assertThat(read(FORMAT, COLUMNS, "id;amount\n1.000;1,234\n2;0,5").rows)
        .startsWith("{'id':1000,'amount':1.234}");
    assertThat(read(FORMAT, COLUMNS, "id,amount\n'1,000','1,234'\n2,0.5").rows)
        .startsWith("{'id':1000,'amount':1234.0}");
    assertThat(read(FORMAT, COLUMNS, "id,amount\n1,1.234").rows)
        .containsExactly("{'id':1,'amount':1.234}");
    Outcome told =
        read(
            format(new CsvDialect(true, null, null, null, null, ",", null, null, null, false)),
            COLUMNS,
            "id;amount\n1;1,234\n2;2.5");
    assertThat(told.rows).containsExactly("{'id':1,'amount':1.234}");
    assertThat(told.problems).singleElement().asString().contains("`2.5`", "`decimal`");
  }

  @Test
  void readsTimesByTheirPattern() throws IOException {
    String text = "id,ts\n1,03/04/2025 10:00";
    assertThat(read(FORMAT, "ts timestamp", text).problems)
        .singleElement()
        .asString()
        .contains("03/04/2025", "`timestampFormat`");
    CsvFormat told =
        new CsvFormat(
            CsvDialect.DEFAULT,
            new TimeFormats("dd/MM/yyyy HH:mm", null, ZoneId.of("Europe/Berlin"), null));
    assertThat(read(told, "ts timestamp", text).rows)
        .containsExactly("{'ts':'2025-04-03T08:00:00Z'}");
    assertThat(Outcome.infer(told, folder, text).toDdl()).isEqualTo("id bigint, ts timestamp");
  }

  @Test
  void tellsNullFromText() throws IOException {
    String text = "id,name,amount\n1,NA,NA\n2,'',''\n3,-,-\n4,'-',";
    assertThat(read(FORMAT, COLUMNS, text).rows)
        .startsWith("{'id':1,'name':'NA'}", "{'id':2,'name':''}");
    assertThat(
            read(
                    format(
                        new CsvDialect(
                            true, null, null, null, null, null, null, null, List.of("-"), false)),
                    COLUMNS,
                    text)
                .rows)
        .containsExactly("{'id':2,'name':''}", "{'id':3}", "{'id':4,'name':'-'}");
  }

  @Test
  void obeysTheOptions() throws IOException {
    CsvFormat format =
        format(new CsvDialect(false, "::", null, null, null, null, 2, "windows-1251", null, false));
    byte[] content = "a::b::c\r\n\r\n1::\"Ян::\"::2.5".getBytes(Charset.forName("windows-1251"));
    assertThat(Outcome.read(format, TypeParser.parseSchema(COLUMNS), content).rows)
        .containsExactly("{'id':1,'name':'Ян::','amount':2.5}");
  }

  @Test
  void refusesAHeaderThatDoesNotFit() {
    assertThatThrownBy(() -> read(FORMAT, COLUMNS, "1,a,2.5\n2,name,3"))
        .hasMessageContainingAll("line 1", "`1,a,2.5`", "`header: false`");
    assertThatThrownBy(() -> read(FORMAT, COLUMNS, "id,name,Name\n1,a,b"))
        .hasMessageContaining("`name` more than once");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,ann\n2,bob",
        "ann,1987\nbob,1990",
        "7\n8",
        "ann,true\nbob,false",
        "1,2\nNA,NA\n3,4",
        "ann,a@example.org\nbob,b@example.org"
      })
  void asksWhetherARowOfValuesIsAHeader(String text) throws IOException {
    assertThatThrownBy(() -> infer(text)).hasMessageContainingAll("line 1", "`header: false`");

    CsvFormat told =
        format(new CsvDialect(true, null, null, null, null, null, null, null, null, false));
    assertThat(Outcome.infer(told, folder, text).name(0)).isEqualTo(text.split("[,\n]", -1)[0]);
  }

  @Test
  void asksWhetherUnrelatedFirstRowsAreHeaders() {
    assertThatThrownBy(() -> infer("ann,Paris\nbob,Rome", "cy,Oslo\ndi,Bern"))
        .hasMessageContainingAll("file0", "file1", "`header: false`");
  }

  @Test
  void neverPassesOverAHeaderInAnotherEncoding() {
    byte[] content = "id,größe\nx,y\n1,2\n".getBytes(StandardCharsets.ISO_8859_1);

    assertThatThrownBy(() -> Outcome.read(FORMAT, TypeParser.parseSchema("id int"), content))
        .hasMessageContainingAll("line 1", "`encoding`");
  }

  @Test
  void obeysQuoteEscapeAndComment() throws IOException {
    CsvFormat format =
        format(new CsvDialect(null, "|", "~", "\\", "--", null, null, null, null, false));
    String text =
        "-- a|b|c\nname|id\n~a|~~b\\~~|1\n--~\na\\|b\\\r\nc\\\\|2\nC:\\dir 'x|\\N\n~\n--~|4";

    Outcome outcome = read(format, "name string, id int", text);
    assertThat(outcome.values)
        .extracting(row -> row.get(0))
        .containsExactly("a|~b~", "a|b\r\nc\\", "C:\\dir \"x", "\n--");
    assertThat(outcome.places)
        .containsExactly("in, line 3", "in, line 5", "in, line 7", "in, line 8");
  }

  @ParameterizedTest
  @CsvSource({
    "0.30000000000000004, 1.5e-300, double",
    "1.50, 9007199254740992, double",
    "1.5, 9007199254740993, string",
    "1, 9007199254740993, bigint",
    "1.5, 0.1234567890123456789, string",
    "1.5, 71300000000000909.52, string",
    "1.5, 1e-400, string",
    "2025-01-31T00:00:00Z, 2025-01-31T00:00:00.123456000Z, timestamp",
    "2025-01-31T00:00:00Z, 2025-01-31T00:00:00.123456789Z, string",
    "2025-01-31T00:00:00Z, 2025-01-31 00:00:00 IST, string"
  })
  void infersNoTypeThatChangesAValue(String first, String second, String type) throws IOException {
    assertThat(infer("id,x\n1," + first + "\n2," + second)).isEqualTo("id bigint, x " + type);
  }

  @Test
  void refusesBadOptions() {
    assertThatThrownBy(
            () -> new CsvDialect(true, ";", ";", null, null, null, null, null, null, false))
        .hasMessageContaining("`quote`");
    assertThatThrownBy(
            () -> new CsvDialect(true, "\"", null, null, null, null, null, null, null, false))
        .hasMessageContaining("`separator`");
    assertThatThrownBy(
            () -> new CsvDialect(true, null, null, null, null, ";", null, null, null, false))
        .hasMessageContaining("`decimal`");
    assertThatThrownBy(
            () -> new CsvDialect(true, null, null, null, null, null, -1, null, null, false))
        .hasMessageContaining("`skipLines`");
    assertThatThrownBy(
            () -> new CsvDialect(true, null, null, null, null, null, null, "klingon", null, false))
        .hasMessageContaining("`klingon`");
  }

  @Test
  void infersTheUnionAndKeepsCodesAsText() throws IOException {
    assertThat(
            infer(
                ",zip,card,n,ok,day,ip,phone\n0,01234,12345678901234567890123,1,true,2025-01-31,192.168.100.200,+4930123456\n",
                "N;ok;ts;none\n2,5;FALSE;2025-01-31 10:00;\n"))
        .isEqualTo(
            "_c0 bigint, zip string, card string, n double, ok boolean, day date, ip string, phone string, ts timestamp, none string");
  }

  @Test
  void readsBackWhatItWrites() throws IOException {
    Batch batch = new RandomInput(7).batch(CsvFuzzer.SCHEMA, 5000);
    byte[] written =
        Outcome.write(new CsvFileEncoder(Compression.NONE, false, true), CsvFuzzer.SCHEMA, batch);
    Outcome outcome = Outcome.read(FORMAT, CsvFuzzer.SCHEMA, written);
    assertThat(outcome.problems).isEmpty();
    for (int row = 0; row < batch.size(); row++) {
      assertThat(outcome.values.get(row).toArray()).isEqualTo(batch.row(row).toArray());
    }
    Outcome.readInPieces(FORMAT, CsvFuzzer.SCHEMA, written, 700).assertSameAs(outcome);
  }

  @Test
  void escapesFormulasInTextOnly() throws IOException {
    StructType schema = TypeParser.parseSchema("`=a` string, n int");
    byte[] written =
        Outcome.write(
            new CsvFileEncoder(Compression.NONE, true, true),
            schema,
            Batch.of(schema, List.of(List.of("=1+1", -1), List.of("@a,\"b\"", 2))));
    assertThat(new String(written, UTF_8)).isEqualTo("'=a,n\n'=1+1,-1\n\"'@a,\"\"b\"\"\",2\n");
  }

  @Test
  void undoesTheGuardOfAnyTextExactly() throws IOException {
    StructType schema = TypeParser.parseSchema("`=a` string, n int");
    Random random = new Random(3);
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < 20_000; row++) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(5), 0, 13).forEach(i -> text.append("'=+-@\t\r1.e\", ".charAt(i)));
      rows.add(List.of(text.toString(), row));
    }
    byte[] written =
        Outcome.write(
            new CsvFileEncoder(Compression.NONE, true, true), schema, Batch.of(schema, rows));
    CsvFormat undoing =
        format(new CsvDialect(true, null, null, null, null, null, null, null, null, true));
    assertThat(Outcome.read(undoing, schema, written).values).isEqualTo(rows);
  }

  @Test
  void refusesToWriteNestedColumns() {
    assertThatThrownBy(
            () ->
                new CsvFileEncoder(Compression.NONE, true, true)
                    .check(TypeParser.parseSchema("tags array<int>")))
        .hasMessageContainingAll("`tags`", "`to_json`");
  }

  @Test
  void survivesDamage() throws IOException {
    RandomInput random = new RandomInput(8);
    for (int i = 0; i < 500; i++) {
      CsvFuzzer.fuzzerTestOneInput(
          random.damage(
              Outcome.write(
                  new CsvFileEncoder(Compression.NONE, false, true),
                  CsvFuzzer.SCHEMA,
                  random.batch(CsvFuzzer.SCHEMA, i % 4))));
    }
  }

  private static CsvFormat format(CsvDialect dialect) {
    return new CsvFormat(dialect, TimeFormats.DEFAULT);
  }

  private String infer(String... texts) throws IOException {
    return Outcome.infer(
            FORMAT,
            folder,
            Stream.of(texts).map(text -> text.replace('\'', '"')).toArray(String[]::new))
        .toDdl();
  }

  /** Single quotes stand for double ones. Also checks that restarts change nothing. */
  private static Outcome read(CsvFormat format, String columns, String text) throws IOException {
    byte[] content = text.replace('\'', '"').getBytes(UTF_8);
    StructType schema = TypeParser.parseSchema(columns);
    Outcome outcome = Outcome.read(format, schema, content);
    Outcome.readInPieces(format, schema, content, 1).assertSameAs(outcome);
    return outcome;
  }
}
