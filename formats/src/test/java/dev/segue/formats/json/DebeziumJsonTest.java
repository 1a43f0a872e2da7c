package dev.segue.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.formats.debezium.DebeziumRows;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DebeziumJsonTest {
  private final DebeziumJson json = new DebeziumJson();
  private DebeziumRows rows = rowsOf("int");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      decimal(10,2)       | '/38='                      |                                                   | -1.29
      decimal(30,2)       | '12.5'                      |                                                   | 12.50
      decimal(10,2)       | 12.5                        |                                                   | 12.50
      decimal(10,2)       | {'scale':1,'value':'AIA='}  |                                                   | 12.80
      decimal(10,0)       | '1234'                      | 'type':'string'                                   | 1234
      double              | 'AIA='                      | 'type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'} | 1.28
      double              | 1.5e300                     |                                                   | 1.5E300
      bigint              | -9223372036854775808        |                                                   | -9223372036854775808
      date                | -1                          |                                                   | 1969-12-31
      array<date>         | [1,null]                    |                                                   | [1970-01-02, null]
      timestamp           | -1                          |                                                   | 1969-12-31T23:59:59.999999Z
      timestamp           | 31536000000000              |                                                   | 1971-01-01T00:00:00Z
      timestamp           | 1735689600001               |                                                   | 2025-01-01T00:00:00.001Z
      timestamp           | '2025-01-01T02:00:00+02:00' |                                                   | 2025-01-01T00:00:00Z
      timestamp_ntz       | 1000                        | 'type':'int64','name':'io.debezium.time.Timestamp' | 1970-01-01T00:00:01
      string              | 3723000001                  | 'type':'int64','name':'io.debezium.time.MicroTime' | 01:02:03.000001
      string              | 1                           | 'type':'int32','name':'io.debezium.time.Date'     | 1970-01-02
      map<string,boolean> | {'a':true}                  |                                                   | {a=true}
      """)
  void aValueTakesItsColumnsType(
      String type, String value, @Nullable String schema, String expected) {
    rows = rowsOf(type);
    String event = "{'op':'c','after':{'ID':1,'x':" + value + "}}";

    assertThat(
            add(
                schema == null
                    ? event
                    : "{'payload':"
                        + event
                        + ",'schema':{'fields':[{'field':'after','fields':[{'field':'x',"
                        + schema
                        + "}]}]}}"))
        .isNull();
    assertThat(rows.flush().column(1).value(0)).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      string             | '__debezium_unavailable_value'
      binary             | 'X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=='
      array<string>      | ['__debezium_unavailable_value']
      array<int>         | [95,95,100,101,98,101,122,105,117,109,95,117,110,97,118,97,105,108,97,98,108,101,95,118,97,108,117,101]
      map<string,string> | {'__debezium_unavailable_value':'__debezium_unavailable_value'}
      """)
  void anUnavailableValueIsLeftOut(String type, String marker) {
    rows = rowsOf(type);
    add("{'op':'u','after':{'id':1,'x':" + marker + "}}");

    Batch batch = rows.flush();
    assertThat(batch.row(0)).containsExactly(1, null);
    assertThat(requireNonNull(requireNonNull(batch.kinds()).unchanged(0)).has(1)).isTrue();
  }

  @Test
  void tombstonesMessagesAndBadEventsGiveNoRow() {
    assertThat(add("null")).isNull();
    assertThat(add("{'schema':null,'payload':null}")).isNull();
    assertThat(add("{'op':'m'}")).isNull();
    assertThat(add("{'id':1}")).contains("no `op`");
    assertThat(add("{'op':'d','before':{'id':null}}"))
        .contains("`before` lacks a value of the key [id]");
    assertThat(add("{'op':'u','before':{'id':1},'after':{'id':2,'x':'many'}}"))
        .contains("column `x`", "`many`");
    assertThat(add("{'op':'c','after':{'id':1}} x")).contains("not valid JSON");

    assertThat(rows.flush().columns()).allMatch(column -> column.size() == 0);
  }

  @Test
  void aTruncationIsNeverSetAside() {
    assertThatThrownBy(() -> add("{'op':'t'}"))
        .isInstanceOfSatisfying(SegueException.class, e -> assertThat(e.isFatal()).isTrue());
  }

  private @Nullable String add(String event) {
    byte[] bytes = event.replace('\'', '"').getBytes(UTF_8);
    return json.decode(bytes, 0, bytes.length, DebeziumRows.Link.NONE, rows);
  }

  private static DebeziumRows rowsOf(String type) {
    return new DebeziumRows(
        Projection.all(TypeParser.parseSchema("id int, x " + type)),
        List.of("id"),
        DebeziumRows.Order.LOG,
        TimeFormats.DEFAULT,
        TypeOrigin.DECLARED);
  }
}
