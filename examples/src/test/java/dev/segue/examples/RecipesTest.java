package dev.segue.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs the recipes of the backfill guide. Order {@code n} is at minute {@code n}, in partition
 * {@code n % 2}.
 */
class RecipesTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private static final Instant START =
      Instant.now().minus(Duration.ofHours(1)).truncatedTo(ChronoUnit.SECONDS);

  @TempDir private Path folder;
  private String topic;

  /** The archive's even partition ends at order 8, and its odd one at order 3. */
  @BeforeEach
  void archivePartOfATopic() throws IOException {
    topic = topicOf(IntStream.range(0, 12));
    Command.copyExample("recipes", folder);
    Files.write(
        Files.createDirectory(folder.resolve("archive")).resolve("1.json"),
        IntStream.of(0, 1, 2, 3, 4, 6, 8)
            .mapToObj(
                n ->
                    order(n)
                        .replace(
                            "}",
                            ", \"topic\": \"%s\", \"partition\": %d, \"offset\": %d}"
                                .formatted(topic, n % 2, n / 2)))
            .toList());
  }

  @ParameterizedTest
  @CsvSource({"after-history, 5", "overlap, 12", "cut-by-time, 6", "cut-by-offsets, 5"})
  void givesEachOrderOnce(String recipe, long readFromKafka) throws Exception {
    run(recipe);

    assertThat(writtenIds()).containsExactlyInAnyOrderElementsOf(ids(12));
    assertThat(Command.segue(folder, "status", "checkpoint", "--json").replaceAll("\\s", ""))
        .contains("{\"name\":\"live\",\"state\":\"active\",\"rows\":" + readFromKafka + "}");
  }

  @Test
  void movesToAnotherTopicWithItsState() throws Exception {
    run("overlap");
    Files.delete(folder.resolve("archive/1.json"));

    run(
        "move",
        "--param",
        "newKafka=" + KAFKA.bootstrapServers(),
        "--param",
        "newTopic=" + topicOf(IntStream.range(10, 15)));

    assertThat(writtenIds()).containsExactlyInAnyOrderElementsOf(ids(15));
  }

  private void run(String recipe, String... more) throws Exception {
    Stream<String> words =
        Stream.of(
            "run",
            recipe + ".yaml",
            "--trigger",
            "availableNow",
            "--param",
            "kafka=" + KAFKA.bootstrapServers(),
            "--param",
            "topic=" + topic);
    Command.segue(folder, Stream.concat(words, Stream.of(more)).toArray());
  }

  private List<String> writtenIds() throws IOException {
    List<String> ids = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder.resolve("out"), "[!._]*")) {
      for (Path file : files) {
        Files.readAllLines(file).forEach(line -> ids.add(line.split("\"")[3]));
      }
    }
    return ids;
  }

  private static List<String> ids(int count) {
    return IntStream.range(0, count).mapToObj(n -> "o" + n).toList();
  }

  private static String topicOf(IntStream orders) {
    String name = KAFKA.createTopic("orders", 2);
    KAFKA.send(
        orders
            .mapToObj(
                n ->
                    new ProducerRecord<byte[], byte[]>(
                        name,
                        n % 2,
                        START.plusSeconds(60L * n).toEpochMilli(),
                        null,
                        order(n).getBytes(UTF_8)))
            .toList());
    return name;
  }

  private static String order(int n) {
    return "{\"id\": \"o" + n + "\", \"ts\": \"" + START.plusSeconds(60L * n) + "\"}";
  }
}
