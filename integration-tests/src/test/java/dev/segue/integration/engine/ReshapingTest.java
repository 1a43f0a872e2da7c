package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What becomes of state when a job's graph changes between runs. */
class ReshapingTest {
  private static final String STREAMS =
      """
      streams:
        a: {json: {path: a, schema: 'id int'}}
      """;
  private static final String BOTH = STREAMS + "  b: {json: {path: b, schema: 'id int'}}\n";
  private static final String FIRST =
      "  first: {from: {stream: a}, steps: [{dropDuplicates: id}], to: {json: {path: out}}}\n";
  private static final String SECOND =
      "  second: {from: {stream: a}, steps: [{dropDuplicates: id}], to: {json: {path: second}}}\n";

  private JobFolder folder;

  @BeforeEach
  void fill(@TempDir Path root) throws IOException {
    folder = new JobFolder(root).file("a/1.json", "{'id': 1}").file("b/1.json", "{'id': 2}");
  }

  @Test
  void anOutputComesAndGoesWithItsState() throws Exception {
    folder.run(STREAMS + "outputs:\n" + FIRST).file("a/2.json", "{'id': 1}", "{'id': 3}");
    folder.run(STREAMS + "outputs:\n" + SECOND + FIRST).file("a/3.json", "{'id': 3}", "{'id': 4}");
    folder.run(STREAMS + "outputs:\n" + SECOND);

    assertThat(folder.output()).containsExactly("{'id':1}", "{'id':3}");
    assertThat(folder.lines("second")).containsExactly("{'id':1}", "{'id':3}", "{'id':4}");
    assertThat(folder.warnings())
        .anyMatch(warning -> warning.contains("`second` is new. It starts with batch 1"))
        .anyMatch(warning -> warning.contains("`first` has been removed"));
    assertThat(folder.root().resolve("checkpoint/state/0")).isEmptyDirectory();
  }

  @Test
  void anOutputThatIsNamedOrRenamedKeepsItsState() throws Exception {
    String chain = "from: {json: {path: a, schema: 'id int'}}, steps: [{dropDuplicates: id}]";
    folder.run(chain.replace("}}, ", "}}\n") + "\n").file("a/2.json", "{'id': 1}", "{'id': 2}");
    folder
        .run("outputs: {old: {" + chain + ", to: {json: {path: out}}}}\n")
        .file("a/3.json", "{'id': 2}", "{'id': 3}");
    folder.run("outputs: {new: {" + chain + ", to: {json: {path: out}}}}\n");
    assertThat(folder.output()).containsExactly("{'id':1}", "{'id':2}", "{'id':3}");
  }

  @Test
  void aNamedStepMovesIntoAStream() throws Exception {
    folder
        .run(
            "from: {name: a, json: {path: a, schema: 'id int'}}\nsteps: [{dropDuplicates: {keys: id, name: once}}]\n")
        .file("a/2.json", "{'id': 1}", "{'id': 2}");
    folder.run(
        BOTH
            + "  all: {union: [{stream: b}, {stream: a}], steps: [{dropDuplicates: {keys: id, name: once}}]}\nfrom: {stream: all}\n");
    assertThat(folder.output()).containsExactly("{'id':1}", "{'id':2}");
  }

  @Test
  void stateFollowsAMemberThatMovesLeavesAndComesBack() throws Exception {
    String a = "{stream: a, steps: [{dropDuplicates: id}]}";
    String b = a.replace("stream: a", "stream: b");
    folder
        .run(BOTH + "from: {union: [" + a + ", " + b + "]}\n")
        .file("a/2.json", "{'id': 1}", "{'id': 2}");
    folder.run(STREAMS + "from: {union: [" + a + "]}\n").file("b/2.json", "{'id': 1}", "{'id': 2}");
    folder.run(BOTH + "from: {union: [" + b + ", " + a + "]}\n");
    assertThat(folder.output()).containsExactly("{'id':1}", "{'id':2}", "{'id':2}", "{'id':1}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "steps: [{dropDuplicates: id}], | '' | stateful steps are not those",
        "steps: [{dropDuplicates: id}], | steps: [{dropDuplicates: id}, {dropDuplicates: id}], | stateful steps are not those",
        "{dropDuplicates: id} | {select: [id as n]}, {dropDuplicates: n} | It was: keys (id bigint)",
        "a: {json | a: {name: renamed, json | cannot be removed or renamed"
      })
  void aRefusedJobLeavesTheCheckpointAsItWas(String from, String to, String reason)
      throws Exception {
    String job = STREAMS + "outputs:\n" + FIRST;
    folder.run(job);
    Map<Path, Long> before = checkpointFiles();
    assertThatThrownBy(() -> folder.run(job.replace(from, to))).hasMessageContaining(reason);
    assertThat(checkpointFiles()).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "from: {stream: c} | there is no stream `c`",
        "from: {stream: a} | no output reads the stream `b`",
        "from: {union: [{stream: a}, {followedBy: [{stream: b}, {stream: a}]}]} | `a` is a child of a sequence",
        "from: {union: [{stream: a}, {stream: b}], steps: [{join: {with: {table: t}, keys: id}}]} | there is no table `t`"
      })
  void aBrokenGraphIsRefusedAtItsLine(String from, String reason) {
    assertThatThrownBy(() -> folder.check(BOTH + from + "\n"))
        .hasMessageContaining(reason)
        .hasMessageContaining("job.yaml:");
  }

  @Test
  void namedStreamsTakeTurns() throws Exception {
    assertThat(folder.run(BOTH + "from: {followedBy: [{stream: b}, {stream: a}]}\n").output())
        .containsExactly("{'id':2}", "{'id':1}");
  }

  @Test
  void branchesThatNeverMeetDoNotWaitForEachOther() throws Exception {
    String output =
        """
          NAME:
            from: {json: {path: NAME, schema: 'ts timestamp'}}
            steps:
              - watermark: {column: ts, delay: 0s}
              - aggregate: {groupBy: ["window(ts, '1 day')"], compute: {n: count(*)}}
              - select: [n]
            to: {json: {path: NAME-out}}
        """;
    folder
        .file("fast/1.json", "{'ts': '2025-01-01T10:00:00Z'}", "{'ts': '2025-01-03T00:00:00Z'}")
        .file("slow/1.json", "{'ts': '2020-01-01T10:00:00Z'}");
    folder.run("outputs:\n" + output.replace("NAME", "fast") + output.replace("NAME", "slow"));
    assertThat(folder.lines("fast-out")).containsExactly("{'n':1}");
    assertThat(folder.lines("slow-out")).isEmpty();
    assertThat(folder.status().watermark()).isEqualTo("2020-01-01T10:00:00Z");
  }

  private Map<Path, Long> checkpointFiles() throws IOException {
    try (Stream<Path> files = Files.walk(folder.root().resolve("checkpoint"))) {
      return files
          .filter(Files::isRegularFile)
          .collect(Collectors.toMap(file -> file, file -> file.toFile().length()));
    }
  }
}
