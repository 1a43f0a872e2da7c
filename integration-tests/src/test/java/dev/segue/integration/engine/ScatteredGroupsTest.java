package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.job.run.RunOptions;
import dev.segue.job.run.TestHooks;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Batches with so many groups that their parts go straight into the state. */
class ScatteredGroupsTest {
  private static final String NUMBERS = "n: count(*), opening: first(i), closing: last(i)";

  @TempDir Path root;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void partsMergeInOrderAndTheirGroupCountsAsUpdatedOnce(boolean spills) throws Exception {
    TestHooks hooks = spills ? JobFolder.NO_HEAP_FOR_STATE : TestHooks.NONE;
    List<Long> updated = new ArrayList<>();
    JobFolder folder = new JobFolder(root);
    for (int run = 0; run < 2; run++) {
      // The last 20,000 rows repeat keys of the same batch.
      folder
          .file("in/" + run + ".json", rows(run * 200_000, run * 200_000 + 120_000, 100_000))
          .run(
              job(NUMBERS),
              RunOptions.builder(),
              hooks,
              progress -> updated.add(progress.stateOperators().get(0).numRowsUpdated()));
    }
    assertThat(updated).filteredOn(rows -> rows > 0).containsExactly(100_000L, 100_000L);
    assertThat(finish(folder, NUMBERS))
        .containsExactly(
            "{'n':2,'span':200000,'keys':80000}", "{'n':4,'span':300000,'keys':20000}");
  }

  @Test
  void aGroupThatARemovedAggregateMadeLargeTakesMoreRows() throws Exception {
    JobFolder folder =
        new JobFolder(root)
            .file("in/1.json", rows(0, 20_000, 10))
            .run(job(NUMBERS + ", all: collect_list(i)"))
            .file("in/2.json", rows(100_000, 200_000, 100_000));
    assertThat(finish(folder, NUMBERS))
        .containsExactly("{'n':1,'span':0,'keys':99990}", "{'n':2001,'span':100000,'keys':10}");
  }

  private static List<String> finish(JobFolder folder, String compute) throws Exception {
    return folder.run(job(compute), RunOptions.builder().finish(true)).output().stream()
        .sorted()
        .toList();
  }

  private static String rows(int from, int to, int keys) {
    return "{'low': " + from + ", 'high': " + (to - 1) + ", 'keys': " + keys + "}";
  }

  private static String job(String compute) {
    return """
        from: {json: {path: in, schema: 'low int, high int, keys int'}}
        steps:
        - select: ['explode(sequence(low, high)) as i', keys]
        - withColumn: {k: i % keys, ts: timestamp_seconds(0)}
        - watermark: {column: ts, delay: 1 hour}
        - aggregate: {groupBy: ["window(ts, '1 day')", k], compute: {COMPUTE}}
        - aggregate: {groupBy: [window, n, closing - opening as span], compute: {keys: count(*)}}
        - drop: [window]
        """
        .replace("COMPUTE", compute);
  }
}
