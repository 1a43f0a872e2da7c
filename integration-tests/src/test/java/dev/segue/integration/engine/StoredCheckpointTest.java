package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.job.run.RunOptions;
import dev.segue.spi.option.NodeJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Resumes the checkpoints that released versions wrote. Never write a fixture again: a release with
 * a new format adds one beside them, made by {@link #stopInMidHistory}.
 */
class StoredCheckpointTest {
  private static final Path FIXTURES = Path.of("src/test/checkpoints");
  private static final String JOB =
      """
      rejects: rejects
      from:
        followedBy:
          - name: history
            json: {path: history, maxRowsPerTrigger: 25}
            export: {cut: max(ts), slowest: "min_of_max(ts, k)"}
          - name: live
            json: {path: live, schema: 'id bigint, k string, ts timestamp, v double'}
            steps: [{filter: ts > $cut - interval 30 seconds}]
      steps:
        - watermark: {column: ts, delay: 1 minute}
        - loop: {vars: {seen: 0}, update: {seen: $seen + count(*)}, carry: true, body: []}
        - dropDuplicates: {keys: [id, ts]}
        - dropDuplicatesWithinWatermark: {keys: id}
        - aggregate:
            groupBy: ["session_window(ts, '7 seconds')", k]
            compute: {n: count(*), ids: collect_set(id), opening: first(v), total: "sum(cast(v as decimal(20,2)))"}
        - aggregate:
            groupBy: ["window(session_window, '2 minutes', '1 minute')"]
            compute:
              n: sum(n)
              keys: count(distinct k)
              about: approx_count_distinct(k)
              mean: avg(total)
              spread: round(stddev(opening), 6)
              widest: max(size(ids))
              best: min_by(k, opening)
              all: sort_array(collect_list(n))
              busy: bool_or(n > 1)
      """;

  @ParameterizedTest
  @ValueSource(strings = "format-1")
  void resumesWithTheOutputOfAnUnbrokenRun(String format, @TempDir Path folder) throws Exception {
    if (Boolean.getBoolean("segue.writeFixture") && !Files.exists(FIXTURES.resolve(format))) {
      stopInMidHistory(FIXTURES.resolve(format));
    }
    JobFolder unbroken =
        filled(folder.resolve("unbroken")).run(JOB, RunOptions.builder().finish(true));
    JobFolder resumed = filled(folder.resolve("resumed"));
    copy(FIXTURES.resolve(format), resumed.root());
    assertThat(resumed.status().sequences().get(0).children().get(0).rows()).isEqualTo(125);
    assertThat(resumed.status().stateRows()).isGreaterThan(50);

    resumed.run(JOB, RunOptions.builder().finish(true));

    assertThat(resumed.output())
        .hasSizeGreaterThan(8)
        .containsExactlyInAnyOrderElementsOf(unbroken.output());
    assertThat(NodeJson.compact(resumed.status().variables()))
        .isEqualTo(NodeJson.compact(unbroken.status().variables()));
  }

  @Test
  void aggregatesMayChangeOnACheckpointOfTheFirstFormat(@TempDir Path folder) throws Exception {
    String job =
        JOB.replace("ids: collect_set(id), ", "")
            .replace("widest: max(size(ids))", "added: count(*)")
            .replace(
                "keys: count(distinct k)",
                "sizes: count(distinct n)\n        keys: count(distinct k)");
    JobFolder unbroken =
        filled(folder.resolve("unbroken")).run(job, RunOptions.builder().finish(true));
    JobFolder resumed = filled(folder.resolve("resumed"));
    copy(FIXTURES.resolve("format-1"), resumed.root());

    List<String> output = resumed.run(job, RunOptions.builder().finish(true)).output();

    UnaryOperator<String> unchanged = row -> row.replaceAll(",'(widest|added|sizes)':\\d+", "");
    assertThat(output)
        .map(unchanged)
        .containsExactlyInAnyOrderElementsOf(unbroken.output().stream().map(unchanged).toList());
    assertThat(output).anyMatch(row -> !row.matches(".*(widest|added|sizes).*"));
    assertThat(output)
        .filteredOn(row -> row.matches(".*(added|sizes).*"))
        .isNotEmpty()
        .isSubsetOf(unbroken.output());
  }

  /**
   * The first release had one interval type, and took {@code timestamp_ntz} for {@code timestamp}.
   */
  @Test
  void resumesStateWhoseTypesHaveSinceGainedDetail(@TempDir Path root) throws Exception {
    JobFolder folder =
        new JobFolder(root)
            .file(
                "live/2.json",
                "{'t': '2025-01-01T08:05:00', 'a': '2025-01-31', 'b': '2025-01-01'}",
                "{'t': '2025-01-01T08:30:00', 'a': '2025-01-31', 'b': '2025-01-01'}");
    Files.createDirectories(root.resolve("history"));
    copy(FIXTURES.resolve("format-1-times"), root);
    folder.run(
        """
        from:
          followedBy:
            - name: history
              json: {path: history, schema: 't timestamp_ntz, a date, b date'}
              export: {cut: max(t) - interval 60 seconds, longest: max(a - b), soon: "max(t) + interval '1 hour 30 minutes' + interval 1 year"}
            - name: live
              json: {path: live, schema: 't timestamp_ntz, a date, b date'}
              steps: [{filter: t > $cut and a - b <= $longest}]
        steps:
          - watermark: {column: t, delay: 1 minute}
          - withColumn: {gap: a - b}
          - dropDuplicates: {keys: [t, gap]}
          - aggregate:
              groupBy: ["window(t, '1 hour')", gap]
              compute: {total: sum(gap), last: max(t + interval 120 minutes)}
          - select: [cast(window.start as string) as start, cast(last as string) as last, total / interval 1 day as days]
        """,
        RunOptions.builder().finish(true));
    assertThat(folder.output())
        .containsExactly(
            "{'start':'2025-01-01 08:00:00','last':'2025-01-01 10:30:00','days':60.0}");
  }

  private static void stopInMidHistory(Path fixture) throws Exception {
    JobFolder folder =
        filled(Files.createTempDirectory("fixture")).run(JOB, RunOptions.builder().maxBatches(5));
    copy(folder.root().resolve("checkpoint"), fixture.resolve("checkpoint"));
    copy(folder.root().resolve("out"), fixture.resolve("out"));
  }

  /** The same files with the same times, since the checkpoint lists both. */
  private static JobFolder filled(Path root) throws IOException {
    JobFolder folder = new JobFolder(root);
    List<String> names = List.of("history/1.json", "history/2.json", "live/3.json");
    for (int file = 0; file < names.size(); file++) {
      int first = file * 95;
      folder.file(
          names.get(file),
          IntStream.range(first, first + 100)
              .mapToObj(
                  id ->
                      "{'id': "
                          + id
                          + ", 'k': 'k"
                          + id * id % 5
                          + "', 'ts': '"
                          + Instant.ofEpochSecond(1_700_000_000L + id * 3L)
                          + "', 'v': "
                          + id
                          + ".25}")
              .toArray(String[]::new));
      Files.setLastModifiedTime(
          root.resolve(names.get(file)), FileTime.from(Instant.parse("2025-01-01T00:00:00Z")));
    }
    return folder;
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path target = to.resolve(from.relativize(file).toString());
        Files.createDirectories(target.getParent());
        Files.copy(file, target);
      }
    }
  }
}
