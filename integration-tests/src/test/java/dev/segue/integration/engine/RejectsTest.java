package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.job.run.RunOptions;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No row leaves a query without being counted and kept. */
class RejectsTest {
  private static final String WINDOWS =
      """
      steps:
        - rename: {note: remark}
        - watermark: {column: ts, delay: 1m}
        - dropDuplicates: {keys: [id]}
        - aggregate: {groupBy: ["window(ts, '1 minute')"], compute: {n: count(*)}}
        - select: [n]
      """;
  private static final String SOURCE =
      "from: {json: {path: in, schema: 'id int, ts timestamp, note string'}}\n";

  @TempDir private Path root;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void lateAndTimelessRowsAreKeptWholeThoughTheQueryReadsFewColumns(boolean throughBytes)
      throws Exception {
    JobFolder folder =
        new JobFolder(root).file("in/a.json", "{'id': 1, 'ts': '2025-01-01T00:30:00Z'}");
    folder.run(SOURCE + WINDOWS);
    folder.file(
        "in/b.json",
        "[{'id': 4, 'ts': '2025-01-01T00:31:00Z', 'note': 'fine'}, {'id': 2, 'ts': '2025-01-01T00:00:00Z', 'note': 'slow'},"
            + " {'id': 3, 'note': 'undated'}]");
    folder.run(
        SOURCE + WINDOWS,
        RunOptions.builder().master(throughBytes ? TwiceThroughBytes.MASTER : null));

    assertThat(rejects(folder, "checkpoint/rejects"))
        .containsExactly(
            "late {\"id\":2,\"ts\":\"2025-01-01T00:00:00Z\",\"remark\":\"slow\"}",
            "noEventTime {\"id\":3,\"remark\":\"undated\"}");
    assertThat(folder.status().lateRows()).isEqualTo(1);
    assertThat(folder.status().rowsWithoutEventTime()).isEqualTo(1);
    assertThat(folder.warnings())
        .anyMatch(
            warning ->
                warning.startsWith(
                    "set aside 1 late row, 1 row with no event time. They are kept in checkpoint/rejects."));
  }

  @Test
  void aRunWarnsOnceAMinuteAndTheFolderMayBeEmptied() throws Exception {
    JobFolder folder =
        new JobFolder(root).file("in/a.json", "{'id': 1}").file("in/b.json", "{'id': 2}");
    String job = SOURCE.replace("path: in", "path: in, maxFilesPerTrigger: 1") + WINDOWS;
    folder.run(job);
    assertThat(folder.warnings()).filteredOn(warning -> warning.startsWith("set aside")).hasSize(1);
    assertThat(rejects(folder, "checkpoint/rejects")).hasSize(2);

    Files.move(root.resolve("checkpoint/rejects"), root.resolve("emptied"));
    folder.file("in/c.json", "{'id': 3}").run(job);
    assertThat(rejects(folder, "checkpoint/rejects")).containsExactly("noEventTime {\"id\":3}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{withColumn: {each: 6 div n}}, {aggregate: {compute: {rows: count(*), total: sum(each)}}}",
        "{filter: 6 div n > 0}, {aggregate: {compute: {rows: count(*), total: sum(6 div n)}}}",
        "{select: [n, 'explode(array(6 div n)) as each']}, {aggregate: {compute: {rows: count(*), total: sum(each)}}}",
        "{aggregate: {compute: {rows: count(*), total: sum(6 div n)}}}",
        "{aggregate: {compute: {rows: count(*), total: count(distinct 6 div n) * 11 div 3}}}",
        "{python: {file: ops.py, class: Divide, schema: each int}}, {aggregate: {compute: {rows: count(*), total: sum(each)}}}"
      })
  void aRowThatFailsIsSetAsideAndChangesNoState(String steps) throws Exception {
    JobFolder folder =
        new JobFolder(root)
            .file(
                "in/a.json",
                "{'n': 1, 'who': 'a'}",
                "{'n': 0, 'who': 'b'}",
                "{'n': 2, 'who': 'c'}",
                "{'n': 3, 'who': 'd'}")
            .file(
                "ops.py",
                "from segue import Operator",
                "class Divide(Operator):",
                "    def process_row(self, row):",
                "        yield {'each': 6 // row['n']}");
    String job = "from: {json: {path: in}}\noutputMode: update\nsteps: [" + steps + "]\n";
    assertThatThrownBy(() -> folder.run(job)).hasMessageContaining("zero");

    folder.run(job + "rejects: rejects\n");
    assertThat(folder.output()).containsExactly("{'rows':3,'total':11}");
    assertThat(rejects(folder, "rejects")).containsExactly("failed {\"n\":0,\"who\":\"b\"}");
    assertThat(folder.status().failedRows()).isEqualTo(1);
  }

  @Test
  void aWorkerThatDiesIsNoRowsFault() throws Exception {
    JobFolder folder =
        new JobFolder(root)
            .file("in/a.json", "{'n': 1}")
            .file(
                "ops.py",
                "import os",
                "from segue import Operator",
                "class Die(Operator):",
                "    def process_row(self, row):",
                "        os._exit(3)");
    assertThatThrownBy(
            () ->
                folder.run(
                    "from: {json: {path: in}}\nrejects: rejects\nsteps: [{python: {file: ops.py, class: Die}}]\n"))
        .hasMessageContaining("died");
    assertThat(folder.lines("rejects")).isEmpty();
  }

  private static List<String> rejects(JobFolder folder, String name) throws IOException {
    return folder.lines(name).stream()
        .map(line -> (Node.Entries) NodeJson.parse(line.replace('\'', '"')))
        .map(
            reject ->
                ((Node.Scalar) reject.get("reason")).text()
                    + " "
                    + ((Node.Scalar) reject.get("record")).text())
        .sorted()
        .toList();
  }

  @Test
  void warningsOfNewFieldsComeToAnEnd(@TempDir Path other) throws Exception {
    String job = "from: {json: {path: in}}\n";
    JobFolder keyed = new JobFolder(other).file("in/0.json", "{'id':0}").run(job);
    for (int file = 1; file <= 150; file++) {
      keyed.file("in/" + file + ".json", "{'id':1,'user" + file + "':1}");
    }

    assertThat(keyed.run(job).output()).hasSize(151);

    assertThat(keyed.warnings()).hasSize(100).allMatch(text -> text.contains("is not among"));
  }
}
