package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Operator;
import dev.segue.api.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutOfHeapTest {
  private static final List<String> SMALL_HEAP = List.of("-Xmx80m", "-XX:+UseSerialGC");
  private static final String PADDING = "x".repeat(1000);

  @TempDir private Path folder;

  @Test
  void stateLargerThanTheHeapMovesToDiskAndSurvivesARestart() throws Exception {
    writeIds("in/ids.json", 40_000);
    writeJob(
        """
        streams:
          again:
            json: {path: in, schema: id int, maxRowsPerTrigger: 2000}
            steps: [{select: ["id || '%1$s' as key"]}]
        from: {json: {path: in, schema: id int, maxRowsPerTrigger: 2000}}
        steps:
          - select: ["id || '%1$s' as key", id]
          - dropDuplicates: {keys: key}
          - join: {with: {stream: again}, keys: key}
          - aggregate: {groupBy: key, compute: {id: max(id)}}
          - select: id
        outputMode: update
        to: {json: {path: out}}
        """
            .formatted(PADDING));

    assertThat(run(SMALL_HEAP, "--max-batches", "18")).isZero();
    assertThat(run(SMALL_HEAP)).isZero();
    assertThat(new JobFolder(folder).output())
        .hasSize(40_000)
        .extracting(line -> Integer.parseInt(line.replaceAll("\\D", "")))
        .doesNotHaveDuplicates();
  }

  @Test
  void aBatchThatItsStepsMakeLargerThanTheHeapPassesThroughState() throws Exception {
    writeIds("in/ids.json", 1000);
    writeJob(
        """
        streams:
          ids: {json: {path: in, schema: id int}}
        from: {json: {path: in, schema: id int}}
        steps:
          - select: [id, "explode(sequence(0, 19)) as n"]
          - withColumn: {text: "repeat(id || '-' || n, 800)"}
          - join: {with: {stream: ids}, keys: id}
          - filter: endswith(text, id || '-' || n)
          - select: [id, n]
        to: {json: {path: out}}
        """);

    assertThat(run(SMALL_HEAP, "--threads", "1")).isZero();
    assertThat(new JobFolder(folder).output()).hasSize(20_000).doesNotHaveDuplicates();
  }

  @Test
  void deduplicatesRunsOfLargeRowsInASmallHeap() throws Exception {
    writeIds("in/ids.json", 1500);
    writeJob(
        """
        from: {json: {path: in, schema: id int, maxRowsPerTrigger: 100}}
        steps:
          - select: ["id div 100 as id", "repeat(lpad(id div 100, 6, '0'), 10000) as text"]
          - dropDuplicates: {}
          - select: id
        to: {json: {path: out}}
        """);

    assertThat(run(SMALL_HEAP, "--threads", "2")).isZero();

    assertThat(new JobFolder(folder).output()).hasSize(15).doesNotHaveDuplicates();
  }

  @Test
  void namesATableThatDoesNotFit() throws Exception {
    writeIds("in/ids.json", 100_000);
    writeJob(
        """
        from: {json: {path: in}}
        steps:
          - dropDuplicates: {keys: id}
          - join:
              with: {json: {path: in}, steps: [{withColumn: {text: "id || '%s'"}}]}
              keys: id
        to: {json: {path: out}}
        """
            .formatted(PADDING));

    assertThat(run(SMALL_HEAP)).isEqualTo(1);
    assertThat(folder.resolve("log"))
        .content()
        .contains("join: ran out of memory", "its static table is too large")
        .doesNotContain("\tat ");
  }

  /** The serial collector never gives up by itself while each collection frees a little. */
  @Test
  void endsARunThatWouldCollectGarbageForEver() throws Exception {
    writeJob(
        """
        from: {rate: {rowsPerSecond: 2000000}}
        steps:
          - operator: {class: %s}
          - filter: value < 0
        to: {json: {path: out}}
        """
            .formatted(Hoarder.class.getName()));

    assertThat(run(SMALL_HEAP, "--trigger", "1ms", "--threads", "1")).isEqualTo(1);
    assertThat(folder.resolve("log")).content().contains("operator: ran out of memory");
  }

  @Test
  void writesThousandsOfPartitionsInASmallHeap() throws Exception {
    writeIds("in/ids.json", 200_000);
    writeJob(
        """
        from: {json: {path: in}}
        steps:
          - withColumn: {k: id % 5000}
        to: {json: {path: out, partitionBy: k}}
        """);

    assertThat(run(List.of("-Xmx256m", "-XX:+UseParallelGC"), "--threads", "16")).isZero();
    long rows = 0;
    for (int value = 0; value < 5000; value++) {
      rows += new JobFolder(folder).lines("out/k=" + value).size();
    }
    assertThat(rows).isEqualTo(200_000);
  }

  /** Fills the heap with small objects, all but two megabytes, and then makes garbage. */
  public static class Hoarder extends Operator<Operator.NoProperties> {
    private final List<Object[]> hoard = new ArrayList<>();

    @Override
    public void processRow(Row row, Consumer<Row> out) {
      if (hoard.isEmpty()) {
        fill();
      }
      out.accept(row);
    }

    private void fill() {
      hoard.add(new Object[] {new byte[2 << 20]});
      hoard.add(new Object[0]);
      try {
        while (true) {
          hoard.set(1, new Object[] {hoard.get(1)});
        }
      } catch (OutOfMemoryError full) {
        hoard.remove(0);
      }
    }
  }

  private void writeIds(String name, int count) throws IOException {
    new JobFolder(folder)
        .file(
            name,
            IntStream.range(0, count).mapToObj(id -> "{'id':" + id + "}").toArray(String[]::new));
  }

  private void writeJob(String job) throws IOException {
    Files.writeString(
        folder.resolve("job.yaml"), job + "checkpoint: checkpoint\ntrigger: availableNow\n");
  }

  private int run(List<String> javaOptions, String... flags)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(javaOptions);
    command.addAll(
        List.of(
            "-cp", System.getProperty("java.class.path"), "dev.segue.cli.Main", "run", "job.yaml"));
    command.addAll(List.of(flags));
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    try {
      assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("the run has ended").isTrue();
      return process.exitValue();
    } finally {
      process.destroyForcibly();
    }
  }
}
