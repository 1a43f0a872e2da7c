package dev.segue.cli;

import static dev.segue.cli.Invocation.segue;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.segue.cli.terminal.Style;
import dev.segue.spi.option.NodeJson;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
  @TempDir Path folder;
  private Path job;

  @BeforeEach
  void writeASequence() throws IOException {
    write("old/1.json", "{\"id\": 1, \"ts\": \"2025-01-01T10:00:00Z\"}\n");
    write("old/2.json", "{\"id\": 2, \"ts\": \"2025-01-01T11:00:00Z\"}\n");
    write("new/1.json", "{\"id\": 3, \"ts\": \"2025-01-01T12:00:00Z\"}\n");
    job =
        write(
            "orders.yaml",
            """
        from:
          followedBy:
            - {name: history, json: {path: old, maxFilesPerTrigger: 1}, export: {cut: max(ts)}}
            - {name: live, json: {path: new}}
        steps:
          - watermark: {column: ts, delay: 1m}
          - dropDuplicatesWithinWatermark: {keys: id}
        to: {json: {path: out}}
        checkpoint: checkpoint
        trigger: availableNow
        """);
  }

  @Test
  void aRunReportsItsSeamAndSummaryOnStandardError() {
    Invocation run = segue("run", job).exits(0);

    assertThat(run.err())
        .containsSubsequence(
            "seam: history drained after 2 rows",
            "$cut = 2025-01-01T11:00:00Z",
            "3 rows read, 3 written")
        .doesNotContain("\033");
    assertThat(run.out()).isEmpty();
    assertThat(segue("run", job).exits(0).err()).contains("nothing new");
  }

  @Test
  void theSummaryCountsEscapedFormulas() throws IOException {
    write(
        "notes/1.json",
        "{\"k\": 1, \"s\": \"=1+1\"}\n{\"k\": 2, \"s\": \"@a\"}\n{\"k\": 2, \"s\": \"-5\"}\n");
    for (String sink : List.of("path: flat", "path: nested, partitionBy: k")) {
      Path sheet =
          write(
              "sheet.yaml",
              "from: {json: {path: notes}}\nto: {csv: {" + sink + "}}\ntrigger: availableNow\n");
      assertThat(
              segue("run", sheet, "--checkpoint", Files.createTempDirectory(folder, "checkpoint"))
                  .exits(0)
                  .err())
          .contains("2 values got a leading `'`");
    }
  }

  @Test
  void statusShowsWhereARunStopped() {
    assertThat(segue("run", job, "--max-batches", 1).exits(0).err()).contains("Stopped: 1 row");

    assertThat(segue("status", folder.resolve("checkpoint")).exits(0).out())
        .containsPattern("history +active +1 row\n +live +waiting");
    assertThat(
            NodeJson.compact(
                NodeJson.parse(
                    segue("status", folder.resolve("checkpoint"), "--json").exits(0).out())))
        .contains(
            "\"batchId\":0", "\"activeChildIndex\":0", "\"watermark\":", "\"finished\":false");
  }

  @Test
  void progressIsAppendedAcrossRuns() throws IOException {
    Path progress = folder.resolve("logs/progress.json");
    segue("run", job, "--max-batches", 1, "--progress", progress).exits(0);
    segue("run", job, "--max-batches", 1, "--progress", progress).exits(0);

    assertThat(Files.readAllLines(progress))
        .satisfiesExactly(
            first ->
                assertThat(first).contains("\"batchId\":0", "\"numInputRows\":1", "\"sequences\""),
            second -> assertThat(second).contains("\"batchId\":1"));
  }

  @Test
  void aBadRecordFailsTheRunUnlessItIsRejected() throws IOException {
    segue("run", job).exits(0);
    write("new/2.json", "{\"id\": \"four\"}\n{\"id\": 5, \"ts\": \"2025-01-01T09:00:00Z\"}\n");

    assertThat(segue("run", job).exits(1).err()).contains("2.json", "four").doesNotContain("\tat ");
    Files.writeString(job, "rejects: rejects\n", StandardOpenOption.APPEND);
    assertThat(segue("run", job).exits(0).err()).contains("1 late row", "1 malformed record");
  }

  @Test
  void aBrokerThatDoesNotAnswerGivesStatus75() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Path live =
          write(
              "live.yaml",
              """
          from:
            kafka:
              bootstrapServers: 127.0.0.1:%d
              topic: orders
              schema: id int
              properties: {default.api.timeout.ms: 500, request.timeout.ms: 500}
          to: console
          """
                  .formatted(silent.getLocalPort()));

      assertThat(segue("run", live, "--log", "json").exits(75).err().lines())
          .singleElement()
          .asString()
          .contains("\"level\":\"error\"", "does not answer");
    }
  }

  @Test
  void aFinishedCheckpointIsRefused() {
    assertThat(segue("run", job, "--finish").exits(0).err()).contains("Finished");
    segue("run", job, "--finish").exits(0);
    assertThat(segue("run", job).exits(2).err()).contains("finished");
  }

  @Test
  void checkPrintsThePlanAndWritesNothing() {
    assertThat(segue("check", job).exits(0).out())
        .containsSubsequence("history", "live", "Output columns", "timestamp");
    assertThat(folder).isDirectoryNotContaining("glob:**/{checkpoint,out}");
  }

  @Test
  void aTerminalShowsLiveFiguresUntilASignal() {
    Invocation run = Invocation.onTerminal(Style.PLAIN, "run", job, "--trigger", "10ms");
    await()
        .untilAsserted(
            () ->
                assertThat(run.err())
                    .containsSubsequence("live 2/2", "rows/s", "watermark 2025-01-01T11:59:00Z"));

    assertThat(run.interrupt().exits(0).err())
        .contains("Stopping", "Stopped: 3 rows read")
        .doesNotContainPattern("\033\\[[\\d;]*m");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a/x.csv      | a          | name;on\\nAda;2025-01-01
      a/export     | a/export   | name,on\\nAda,2025-01-01
      a/export.txt | a/*.txt    | [{"name": "Ada", "on": "2025-01-01"}]
      """)
  void schemaTellsTheFormatByNameOrContent(String file, String path, String content)
      throws IOException {
    write(file, content.replace("\\n", "\n"));

    assertThat(segue("schema", folder.resolve(path)).exits(0).out())
        .isEqualTo("name string, on date\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"part-0", "part-0.gz", "part-0.deflate"})
  void schemaLooksInsideAFileOfAnyCodec(String name) throws IOException {
    Path file = folder.resolve(name);
    OutputStream stored = Files.newOutputStream(file);
    try (OutputStream out =
        name.endsWith(".deflate")
            ? new DeflaterOutputStream(stored)
            : new GZIPOutputStream(stored)) {
      out.write("{\"name\": \"Ada\", \"on\": \"2025-01-01\"}\n".getBytes(UTF_8));
    }

    assertThat(segue("schema", file).exits(0).out()).isEqualTo("name string, on date\n");
  }

  @Test
  void checkListsTheColumnsOfEachOutput() throws IOException {
    write("in/a.csv", "id,name\n1,Ada\n");
    write(
        "two.yaml",
        """
        streams:
          people: {csv: {path: in}}
        outputs:
          ids: {from: {stream: people}, steps: [{select: id}], to: {json: {path: ids}}}
          names: {from: {stream: people}, steps: [{select: name}], to: {json: {path: names}}}
        checkpoint: checkpoint
        """);

    assertThat(segue("check", folder.resolve("two.yaml")).exits(0).out())
        .contains("Output columns of ids\n  id  bigint", "Output columns of names\n  name  string");
  }

  @Test
  void schemaSeesTheFilesThatASourceWouldRead() throws IOException {
    write("in/+tmp/a.json", "{\"unfinished");
    write("in/_day=1/a.csv", "name\nAda\n");

    assertThat(segue("schema", folder.resolve("in")).exits(0).out())
        .isEqualTo("name string, _day int\n");
  }

  @Test
  void initWritesAJobThatRunsAndNeverOverwritesOne() throws IOException {
    write(
        "$odd, ${name}: #1/a.csv", "order id,at\n1,2025-01-01T10:00:00Z\n1,2025-01-01T10:00:00Z\n");
    Object[] init = {
      "init", folder.resolve("$odd, ${name}: #1"), "--output", folder.resolve("job.yaml")
    };
    segue(init).exits(0);
    assertThat(segue(init).exits(2).err()).contains("exists");

    assertThat(segue("run", folder.resolve("job.yaml"), "--trigger", "availableNow").exits(0).err())
        .contains("2 rows read, 2 written");
    write("again/job.yaml", Files.readString(folder.resolve("job.yaml")).replace("# - ", "- "));
    assertThat(segue("run", folder.resolve("again/job.yaml")).exits(0).err())
        .contains("2 rows read, 1 written");
  }

  private Path write(String name, String content) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, content);
  }
}
