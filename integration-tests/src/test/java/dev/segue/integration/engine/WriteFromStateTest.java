package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.job.run.RunOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A stateful step's tasks write their own rows, if they have many. */
class WriteFromStateTest {
  private static final int ROWS = 70_000;

  @TempDir Path root;

  /** With 65,536 groups, each of four tasks has about as many as are worth a file. */
  @ParameterizedTest
  @CsvSource({"1000, 1", "65536, 4", "70000, 4"})
  void rowsComeInOneOrderAndFewShareAFile(int groups, int files) throws Exception {
    String job = job("id % " + groups, "k + 1");

    List<String> alone = run("alone", job, 1).output();

    assertThat(alone).hasSize(groups).doesNotHaveDuplicates();
    assertThat(run("several", job, 4).output()).isEqualTo(alone);
    assertThat(filesIn("several")).isEqualTo(files);
  }

  @Test
  void allThreadsWriteTheRowsOfOneHotKey() throws Exception {
    JobFolder folder =
        run(
            "job",
            """
            streams:
              one: {json: {path: in, schema: id int}, steps: [filter: id = 0, select: [id as k]]}
            from: {json: {path: in, schema: 'id int, pad string'}}
            steps:
            - withColumn: {k: id div 1000000}
            - join: {with: {stream: one}, keys: [k]}
            """,
            2);

    assertThat(folder.output()).hasSize(ROWS);
    assertThat(filesIn("job")).isEqualTo(2);
  }

  @Test
  void aLaterStepsFailureNamesThatStepAlone() {
    assertThatThrownBy(() -> run("job", job("id", "1 div (k - 5)"), 2))
        .hasMessageContainingAll("select", "zero")
        .hasMessageNotContaining("aggregate");
  }

  @Test
  void aLaterStepsFailedRowIsKept() throws Exception {
    JobFolder folder = run("job", job("id", "1 div (k - 5)") + "rejects: rejects\n", 2);

    assertThat(folder.output()).hasSize(ROWS - 1);
    assertThat(folder.warnings()).singleElement().asString().contains("1 failed row");
  }

  private long filesIn(String name) throws IOException {
    try (Stream<Path> written = Files.list(root.resolve(name).resolve("out"))) {
      return written.filter(path -> path.toString().endsWith(".json")).count();
    }
  }

  private JobFolder run(String name, String job, int threads)
      throws IOException, InterruptedException {
    String[] rows =
        IntStream.range(0, ROWS)
            .mapToObj(id -> "{'id':" + id + ",'pad':'..............................'}")
            .toArray(String[]::new);
    return new JobFolder(root.resolve(name))
        .file("in/0.json", rows)
        .run(job, RunOptions.builder().threads(threads).finish(true));
  }

  private static String job(String key, String result) {
    return """
        from: {json: {path: in, schema: 'id int, pad string'}}
        steps:
        - withColumn: {k: KEY, ts: timestamp_seconds(0)}
        - watermark: {column: ts, delay: 1 hour}
        - aggregate: {groupBy: ["window(ts, '1 day')", k], compute: {n: count(*)}}
        - select: [RESULT as result, n]
        """
        .replace("KEY", key)
        .replace("RESULT", result);
  }
}
