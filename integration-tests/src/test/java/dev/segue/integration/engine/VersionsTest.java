package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * An aggregate in update mode gives changes to what takes them, and plain versions of its rows to
 * all else.
 */
class VersionsTest {
  private static final String COUNTS =
      "{json: {path: in, schema: 'k string', maxFilesPerTrigger: 1}, steps: [{aggregate: {groupBy: [k], compute: {n: count(*)}}}, {filter: n < 2}]}";

  private JobFolder job;

  @BeforeEach
  void writeInput(@TempDir Path folder) throws IOException {
    job =
        new JobFolder(folder)
            .file("in/1.json", "{'k':'a'}")
            .file("in/2.json", "{'k':'a'}", "{'k':'b'}");
  }

  @Test
  void oneStreamIsReadAsChangesAndAsVersions() throws Exception {
    job.run(
        """
        streams: {counts: %s}
        outputs:
          plain: {from: {stream: counts}, steps: [{select: [n]}], to: {json: {path: plain}}, outputMode: update}
          log: {from: {stream: counts}, steps: [{changelog: op}], to: {json: {path: log}}, outputMode: update}
        """
            .formatted(COUNTS));

    assertThat(job.lines("plain")).containsExactly("{'n':1}", "{'n':1}");
    assertThat(job.lines("log"))
        .containsExactlyInAnyOrder(
            "{'k':'a','n':1,'op':'put'}", "{'k':'a','op':'delete'}", "{'k':'b','n':1,'op':'put'}");
  }

  @Test
  void stepsThatCouldNotKeepChangesStillTakeVersions() throws Exception {
    job.file("twice/1.json", "{'k':'a','x':1}", "{'k':'a','x':2}")
        .run(
            """
            from: %s
            steps:
              - join: {with: {json: {path: twice}}, keys: [k]}
              - select: [k, x, 'explode(array(n, 7)) as n']
              - top: {n: 3, orderBy: [x, n]}
            outputMode: update
            """
                .formatted(COUNTS));

    assertThat(job.output())
        .containsExactly("{'k':'a','x':1,'n':1}", "{'k':'a','x':1,'n':7}", "{'k':'a','x':2,'n':1}");
  }

  @Test
  void anAggregateTakesBackAnothersVersions() throws Exception {
    job.run(
        "from: "
            + COUNTS
            + "\nsteps: [{aggregate: {compute: {lone: max(k), n: count(*)}}}, {changelog: op}]\noutputMode: update\n");

    assertThat(job.output())
        .containsExactly("{'lone':'a','n':1,'op':'put'}", "{'lone':'b','n':1,'op':'put'}");
  }
}
