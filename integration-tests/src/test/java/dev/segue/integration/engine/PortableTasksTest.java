package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.job.run.RunOptions;
import dev.segue.spi.option.NodeJson;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PortableTasksTest {
  private static final String JOB =
      """
      rejects: rejects
      from:
        followedBy:
          - name: history
            json: {path: history, schema: 'id int, ts timestamp, k int', maxFilesPerTrigger: 3}
            export: {most: max(id)}
          - name: live
            json: {path: live, schema: 'id int, ts timestamp, k int'}
            steps: [{filter: id > $most - 100}]
      steps:
        - watermark: {column: ts, delay: 1 minute}
        - join: {with: {json: {path: names.json}}, keys: k, how: left}
        - dropDuplicatesWithinWatermark: {keys: id}
        - loop:
            vars: {i: 0, seen: 0}
            update: {i: $i + 1, seen: $seen + count(*)}
            while: $i % 2 = 1
            carry: true
            body: [{sample: {fraction: 0.9, seed: $i}}, {top: {n: 50000, orderBy: id desc}}]
        - aggregate:
            groupBy: ["window(ts, '10 seconds')", name]
            compute: {n: count(*), ids: count(distinct id), opening: first(id)}
      """;

  @Test
  void tasksThatTravelAsBytesAndRunTwiceGiveTheSameOutput(@TempDir Path folder) throws Exception {
    JobFolder local =
        filled(folder.resolve("local")).run(JOB, RunOptions.builder().threads(1).finish(true));
    JobFolder twice =
        filled(folder.resolve("twice"))
            .run(JOB, RunOptions.builder().master(TwiceThroughBytes.MASTER).finish(true));

    assertThat(TwiceThroughBytes.ATTEMPTS).hasValueGreaterThan(40);
    assertThat(twice.output()).hasSizeGreaterThan(100).isEqualTo(local.output());
    assertThat(twice.lines("rejects")).hasSize(7).isEqualTo(local.lines("rejects"));
    assertThat(NodeJson.compact(twice.status().variables()))
        .isEqualTo(NodeJson.compact(local.status().variables()));
  }

  private static JobFolder filled(Path root) throws IOException {
    JobFolder folder =
        new JobFolder(root)
            .file("names.json", "{'k': 0, 'name': 'zero'}", "{'k': 1, 'name': 'one'}");
    Random random = new Random(5);
    for (int file = 0; file < 7; file++) {
      String[] lines = new String[15_000];
      for (int row = 0; row < lines.length; row++) {
        int id =
            Math.max(
                0, file * lines.length + row - (random.nextInt(10) == 0 ? random.nextInt(500) : 0));
        lines[row] =
            row == 77
                ? "{'id': 'bad'}"
                : "{'id': "
                    + id
                    + ", 'ts': "
                    + (1_700_000_000_000L + id * 10L)
                    + ", 'k': "
                    + id % 3
                    + "}";
      }
      folder.file((file < 6 ? "history/" : "live/") + file + ".json", lines);
    }
    return folder;
  }

  @Test
  void aQuerysOwnRowsTravelAsBytes(@TempDir Path folder) throws Exception {
    String job =
        """
        streams:
          ids: {json: {path: ids.json, schema: k int}}
        from:
          sql: select name from ids join values (1, 'one'), (2, 'two') t(k, name) using (k)
        """;
    JobFolder run =
        new JobFolder(folder)
            .file("ids.json", "{'k': 2}")
            .run(job, RunOptions.builder().master(TwiceThroughBytes.MASTER));

    assertThat(run.output()).singleElement().asString().contains("two");
  }
}
