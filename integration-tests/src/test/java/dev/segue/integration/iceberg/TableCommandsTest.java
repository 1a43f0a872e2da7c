package dev.segue.integration.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.Row;
import dev.segue.cli.Main;
import dev.segue.cli.terminal.Style;
import dev.segue.cli.terminal.Terminal;
import dev.segue.testkit.KafkaBroker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableCommandsTest extends IcebergTestBase {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  /** All three records are equal, so only their offsets tell that the table lacks one. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      _kafka_metadata_topic string, _kafka_metadata_partition int, _kafka_metadata_offset bigint | '_kafka_metadata_topic': 'TOPIC', '_kafka_metadata_partition': 0, '_kafka_metadata_offset': OFFSET
      redpanda struct<partition: int, offset: bigint, key: binary> | 'redpanda': {'partition': 0, 'offset': OFFSET}
      `$$partition` int, `$$offset` bigint, `$$raw-key` binary | '$$partition': 0, '$$offset': OFFSET
      """)
  void initMatchesATableAndItsTopicByOffsets(String columns, String coordinates)
      throws IOException {
    String topic = KAFKA.createTopic("orders", 1);
    KAFKA.send(topic, 0, "{\"id\": 7}", "{\"id\": 7}", "{\"id\": 7}");
    append(
        "id int, " + columns,
        Stream.of("0", "1")
            .map(
                offset ->
                    "{'id': 7, "
                        + coordinates.replace("TOPIC", topic).replace("OFFSET", offset)
                        + "}")
            .toArray(String[]::new));

    segue("init", "table", "--topic", topic);
    segue(
        "run",
        "job.yaml",
        "--trigger",
        "availableNow",
        "--param",
        "kafka=" + KAFKA.bootstrapServers());

    assertThat(
            follow(
                session
                    .readStream()
                    .parquet(folder.resolve("out").toString())
                    .select("id", "kafka_offset")))
        .containsExactly(Row.of(7, 0L), Row.of(7, 1L), Row.of(7, 2L));
  }

  @Test
  void schemaGivesTheTablesColumnsAndNotThoseOfItsFiles() throws IOException {
    appendIds(1);
    library().updateSchema().renameColumn("id", "key").commit();

    assertThat(segue("schema", "table")).isEqualTo("key bigint\n");
    assertThat(segue("schema", "table/metadata/v2.metadata.json")).isEqualTo("id bigint\n");
    assertThatThrownBy(() -> follow(session.readStream().parquet(table.toString())))
        .hasMessageContaining("the source `iceberg: {path: " + table + "}`");
  }

  @Test
  void aJobWithoutTablesLoadsNoLibraryOfTheirs() throws Exception {
    addIds("in", 0, 1);
    Files.writeString(
        folder.resolve("job.yaml"),
        "from: {json: {path: in}}\nto: {json: {path: out}}\ncheckpoint: checkpoint\ntrigger: availableNow\n");
    Process run =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xlog:class+load:file=classes",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "run",
                "job.yaml")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();

    assertThat(run.waitFor()).isZero();
    assertThat(Files.readAllLines(folder.resolve("classes")))
        .anyMatch(line -> line.contains(".IcebergSourceDefinition "))
        .noneMatch(line -> line.matches(".* (org.apache.iceberg|io.delta|org.roaringbitmap)\\..*"));
  }

  private String segue(String... words) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = Main.runIn(folder, new Terminal(out, err, Set.of(), Style.PLAIN), List.of(words));
    assertThat(status).as(err.toString(UTF_8)).isZero();
    return out.toString(UTF_8);
  }
}
