package dev.segue.integration.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Row;
import dev.segue.api.StreamingQueryListener;
import dev.segue.testkit.Harness;
import dev.segue.testkit.MemoryStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StaticTableTest extends SessionTestBase {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTableThatIsMissingOrEmptyAtARefreshKeepsItsLastVersion(boolean isMissing)
      throws IOException {
    List<String> warnings = new CopyOnWriteArrayList<>();
    segue
        .streams()
        .addListener(
            new StreamingQueryListener() {
              @Override
              public void onWarning(WarningEvent event) {
                warnings.add(event.message());
              }
            });
    String table = write("names.csv", "id,name", "1,old");
    MemoryStream ids = stream("id bigint");
    try (Harness harness =
        Harness.harness(
            ids.join(segue.read().csv(table), List.of("id"), "inner", "0s").select("name"))) {
      harness.add(ids, Row.of(1L));
      harness.runAll();
      harness.advanceClock(Duration.ofMinutes(1));
      write("names.csv", "id,name");
      if (isMissing) {
        Files.delete(Path.of(table));
      }
      harness.add(ids, Row.of(1L));
      harness.runAll();
      harness.advanceClock(Duration.ofMinutes(1));
      write("names.csv", "id,name", "1,new");
      harness.add(ids, Row.of(1L));
      assertThat(harness.runAll().output())
          .extracting(row -> row.getString("name"))
          .containsExactly("old", "old", "new");
    }
    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("names.csv was not refreshed, and its last version stays in use");
  }
}
