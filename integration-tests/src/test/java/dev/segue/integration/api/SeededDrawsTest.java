package dev.segue.integration.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.segue.api.Session;
import dev.segue.api.Trigger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A seed fixes the values of the random functions. */
class SeededDrawsTest {
  private static final int ROWS = 600;

  @TempDir static Path folder;

  @BeforeAll
  static void writeRowsThatRepeat() throws IOException {
    for (int file = 0; file < 3; file++) {
      Files.write(
          folder.resolve("file-" + file),
          IntStream.range(0, ROWS / 3).mapToObj(row -> "" + row % 2).toList());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select rand(7) from lines",
        "select uuid(7) from lines",
        "select concat(randn(7), randstr(9, 7), uniform(1, 9, 7), cast(shuffle(array(1, 2, 3), 7) as string)) from lines",
        "select if(value = '0', rand(7), -rand(7)) from lines",
        "select explode(transform(array(1, 1), x -> rand(7))) from lines",
        "select drawn from (select rand(7) as drawn, explode(array(1, 1)) from lines)",
        "select rand(7) from (select distinct rand(1) from lines)"
      })
  void valuesRepeatWhateverTheThreadsAndBatchesButDifferByRowAndSeed(String query) {
    List<Object> values = run(query, 1, 1000);
    assertThat(values).hasSizeGreaterThanOrEqualTo(ROWS).doesNotHaveDuplicates();
    assertThat(run(query, 3, 170)).containsExactlyInAnyOrderElementsOf(values);
    assertThat(run(query.replace('7', '8'), 1, 1000)).doesNotContainAnyElementsOf(values);
  }

  @Test
  void valuesAreSpreadEvenly() {
    assertThat(run("select value from lines where rand(7) < 0.25", 1, 1000).size() / (double) ROWS)
        .isCloseTo(0.25, within(0.06));
  }

  private static List<Object> run(String query, int threads, int rowsABatch) {
    try (Session segue = Session.builder().threads(threads).build()) {
      segue
          .readStream()
          .option("maxRowsPerTrigger", rowsABatch)
          .text(folder.toString())
          .createOrReplaceTempView("lines");
      segue
          .sql(query)
          .writeStream()
          .format("memory")
          .queryName("drawn")
          .trigger(Trigger.availableNow())
          .start()
          .awaitTermination();
      return segue.table("drawn").stream().map(row -> row.get(0)).toList();
    }
  }
}
