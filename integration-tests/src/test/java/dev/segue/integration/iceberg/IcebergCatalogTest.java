package dev.segue.integration.iceberg;

import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.DataStreamReader;
import dev.segue.api.Latest;
import dev.segue.api.Row;
import dev.segue.api.StreamingQuery;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IcebergCatalogTest extends IcebergTestBase {
  private RestServer rest;
  private Map<String, String> catalog;

  @BeforeEach
  void startServer() throws IOException {
    rest = new RestServer(folder.resolve("warehouse"));
    catalog = rest.properties();
  }

  @AfterEach
  void stopServer() {
    rest.close();
  }

  @Override
  Map<String, Object> address() {
    return Map.of("catalog", catalog, "table", "shop.orders");
  }

  private void use(String type) {
    String warehouse = folder.resolve("warehouse").toString();
    catalog =
        switch (type) {
          case "jdbc" ->
              Map.of(
                  "type",
                  type,
                  "uri",
                  "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1",
                  "jdbc.user",
                  "owner",
                  "jdbc.password",
                  RestServer.TOKEN,
                  "warehouse",
                  warehouse);
          case "hadoop" -> Map.of("type", type, "warehouse", warehouse);
          default -> rest.properties();
        };
  }

  @ParameterizedTest
  @ValueSource(strings = {"rest", "jdbc", "hadoop"})
  void aTableIsCreatedFollowedAndJoined(String type) throws IOException {
    use(type);
    appendIds(1, 2);
    assertThat(ids(follow(reader().load()))).containsExactly(1L, 2L);
    appendIds(3);
    assertThat(ids(follow(reader().load()))).containsExactly(3L);

    addIds("probes", 3, 6);
    DataStreamReader table = session.read().format("iceberg");
    address().forEach(table::option);
    assertThat(ids(run(input("probes", "id bigint").join(table.load(), "id"), "joined")))
        .containsExactly(3L);
    for (Path file : filesBelow(folder.resolve("checkpoints"))) {
      assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
          .doesNotContain(RestServer.TOKEN);
    }
  }

  /** One appends, and one keeps replacing a row, while both compact. */
  @ParameterizedTest
  @ValueSource(strings = {"rest", "jdbc", "hadoop"})
  void twoWritersAtOnceLoseNothing(String type) throws IOException {
    use(type);
    int batches = 12;
    List<Row> expected = new ArrayList<>(List.of(row(-1L, batches - 1)));
    for (int batch = 0; batch < batches; batch++) {
      add("appends", Stream.of("{'id': " + batch + ", 'n': 0}"));
      add("updates", Stream.of("{'id': -1, 'n': " + batch + "}"));
      expected.add(row((long) batch, 0));
    }
    StreamingQuery one = writer(input("appends", "id bigint, n int"), "appends").start();
    StreamingQuery other =
        writer(input("updates", "id bigint, n int").latest(Latest.by("id")), "updates").start();
    one.awaitTermination();
    other.awaitTermination();

    assertThat(snapshot()).containsExactlyInAnyOrderElementsOf(expected);
  }

  /** A gateway answers 504. One that has sent the commit again passes on the conflict. */
  @ParameterizedTest
  @ValueSource(ints = {504, 409})
  void aCommitWhoseAnswerIsLostCountsOnce(int status) throws IOException {
    rest.lostAnswers.add(status);
    appendIds(1, 2);
    appendIds(3);

    assertThat(rest.lostAnswers).isEmpty();
    assertThat(ids(snapshot())).containsExactly(1L, 2L, 3L);
  }

  @Test
  void errorsNameTheTableAndShowNoProperty() {
    assertThatThrownBy(this::snapshot)
        .hasMessageContaining("the catalog has no table `shop.orders`");

    catalog =
        Map.of(
            "type",
            "rest",
            "uri",
            rest.properties().get("uri"),
            "header.Authorization",
            "Bearer another-token");
    assertThatThrownBy(this::snapshot)
        .hasMessageContainingAll("shop.orders", "Not authorized")
        .satisfies(
            error ->
                assertThat(org.assertj.core.util.Throwables.getStackTrace(error))
                    .doesNotContain("another-token"));

    catalog = Map.of("type", "jdbc", "uri", "jdbc:unknown://127.0.0.1/db?pw=hidden-word");
    assertThatThrownBy(this::snapshot)
        .hasMessageContaining("No suitable driver")
        .hasMessageNotContaining("hidden-word");

    catalog = Map.of("uri", "http://127.0.0.1");
    assertThatThrownBy(this::snapshot).hasMessageContaining("needs a `type`");
  }
}
