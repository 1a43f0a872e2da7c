package dev.segue.connectors.iceberg.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompactionPlannerTest {
  /**
   * A size in MB, with a star for a file that is half deleted. The groups give the files' places.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      1 1 1 1             | []
      1 1 1 1 1           | [[0, 1, 2, 3, 4]]
      20 1 1 1 1 1        | [[1, 2, 3, 4, 5]]
      2 1 1 1 1 1         | [[0, 1, 2, 3, 4, 5]]
      1 1 100 1 100 1 1   | [[0, 1]]
      100* 1 20* 1        | [[0], [2]]
      30 30 30 30 30 30   | [[0, 1, 2, 3, 4]]
      """)
  void mergesOnlyNeighbours(String sizes, String groups) {
    List<CompactionPlanner.Candidate<Integer>> files = new ArrayList<>();
    for (String size : sizes.split(" ")) {
      files.add(
          new CompactionPlanner.Candidate<>(
              files.size(),
              Long.parseLong(size.replace("*", "")) << 20,
              100,
              size.endsWith("*") ? 50 : 0));
    }
    assertThat(CompactionPlanner.groups(files)).hasToString(groups);
  }

  @Test
  void aRowIsWrittenAgainOnlyAFewTimes() {
    List<Long> sizes = new ArrayList<>();
    long each = 10 << 10;
    long written = 0;
    int commits = 20_000;
    for (int commit = 1; commit <= commits; commit++) {
      sizes.add(each);
      List<List<Integer>> groups =
          commit % 10 != 0
              ? new ArrayList<>()
              : new ArrayList<>(
                  CompactionPlanner.groups(
                      IntStream.range(0, sizes.size())
                          .mapToObj(
                              at -> new CompactionPlanner.Candidate<>(at, sizes.get(at), 1, 0))
                          .toList()));
      Collections.reverse(groups);
      for (List<Integer> group : groups) {
        List<Long> merged = sizes.subList(group.get(0), group.get(group.size() - 1) + 1);
        long bytes = merged.stream().mapToLong(Long::longValue).sum();
        merged.clear();
        merged.add(bytes);
        written += bytes;
      }
    }
    assertThat(sizes).hasSizeLessThan(25);
    assertThat(written).isLessThan(8 * each * commits);
  }
}
