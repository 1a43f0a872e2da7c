package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.Events.ids;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.segue.api.DataStreamWriter;
import dev.segue.testkit.KafkaBroker;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The sink as a Spark program spells it. */
class SparkSinkTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private final String in = KAFKA.createTopic("in", 1);
  private final String out = KAFKA.createTopic("out", 2);
  private Queries queries;

  @BeforeEach
  void open(@TempDir Path folder) {
    queries = new Queries(folder);
    KAFKA.send(in, 0, ids(0, 3));
  }

  @AfterEach
  void close() {
    queries.close();
  }

  @Test
  void columnsGiveTheKeyValuePartitionAndHeadersAndOthersAreLeftOut() {
    queries.run(
        sink(
                "id",
                "'ignored' as topic",
                "if(id = 1, null, concat('k', id)) as key",
                "if(id = 2, null, concat('v', id)) as value",
                "id % 2 as partition",
                "if(id = 1, null, array(named_struct('key', 'a', 'value', cast('x' as binary)), named_struct('key', 'a', 'value', cast(null as binary)))) as headers")
            .option("topic", out));

    await()
        .untilAsserted(
            () ->
                assertThat(records(out))
                    .containsExactly(
                        "0 k0 v0 [a=x, a=null]", "0 k2 null [a=x, a=null]", "1 null v1 []"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"exactlyOnce", "atLeastOnce"})
  void withoutTheOptionEachRowNamesItsTopic(String guarantee) {
    String odd = KAFKA.createTopic("odd", 1);
    DataStreamWriter sink =
        sink("if(id % 2 = 0, '" + out + "', '" + odd + "') as topic", "cast(id as string) as value")
            .option("guarantee", guarantee);

    queries.run(sink);
    KAFKA.send(in, 0, ids(3, 5));
    queries.run(sink);

    await()
        .untilAsserted(
            () -> {
              assertThat(KAFKA.readCommitted(out)).containsExactlyInAnyOrder("0", "2", "4");
              assertThat(KAFKA.readCommitted(odd)).containsExactly("1", "3");
            });
  }

  @Test
  void formatJsonWritesWholeRows() {
    queries.run(sink("id").option("topic", out).option("format", "json"));

    await()
        .untilAsserted(
            () -> assertThat(KAFKA.readCommitted(out)).containsExactlyInAnyOrder(ids(0, 3)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      'OUT' as topic                                     | set `format: json`
      'v' as value                                       | there is no column `topic`
      'v' as value; nullif('a', 'a') as topic            | `topic` is null
      'v' as value; 'OUTs' as topic                      | there is no topic
      'v' as value; 'OUT' as topic; id as partition      | `partition` is 2, but the last
      'v' as value; 'OUT' as topic; -1 as partition      | `partition` is -1
      'v' as value; 'OUT' as topic; 'one' as partition   | `partition` must be int
      'v' as value; 'OUT' as topic; id as headers        | `headers` must be array
      """)
  void rowsThatCannotBeAddressedAreAClearError(String columns, String error) {
    assertThatThrownBy(() -> queries.run(sink(columns.replace("OUT", out).split("; "))))
        .hasMessageContaining(error);
    assertThat(KAFKA.readCommitted(out)).isEmpty();
  }

  private DataStreamWriter sink(String... columns) {
    return queries
        .writer(queries.topic(KAFKA, in).load().selectExpr(columns))
        .format("kafka")
        .option("kafka.bootstrap.servers", KAFKA.bootstrapServers());
  }

  private static List<String> records(String topic) {
    return KAFKA.records(topic).stream()
        .map(
            record ->
                record.partition()
                    + " "
                    + text(record.key())
                    + " "
                    + text(record.value())
                    + " "
                    + Arrays.stream(record.headers().toArray())
                        .map(header -> header.key() + "=" + text(header.value()))
                        .toList())
        .toList();
  }

  private static String text(byte[] bytes) {
    return bytes == null ? "null" : new String(bytes, UTF_8);
  }
}
