package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.job.run.RunOptions;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AggregateChangeTest {
  @ParameterizedTest
  @EnumSource(RunOptions.StateBackend.class)
  void stateIsConvertedOnceAndSurvivesRestarts(RunOptions.StateBackend store, @TempDir Path root)
      throws Exception {
    String before = job("k", "x: count(distinct v), y: count(distinct v div 2), z: sum(v)");
    String after = job("k", "n: count(*), y: count(distinct v div 2), x: count(distinct v)");
    RunOptions.Builder options = RunOptions.builder().state(store).master(TwiceThroughBytes.MASTER);
    JobFolder folder =
        new JobFolder(root)
            .file("in/1.json", "{'k': 'a', 'v': 2}", "{'k': 'a', 'v': 3}")
            .run(before, options)
            // A run with no batch converts nothing, so it can be taken back.
            .run(job("k", "n: count(*)"), options)
            .file("in/2.json", "{'k': 'b', 'v': 1}")
            .file("in/3.json", "{'k': 'b', 'v': 2}")
            .run(after, options)
            .file("in/4.json", "{'k': 'a', 'v': 1}", "{'k': 'a', 'v': 3}")
            .run(after, options);

    assertThat(folder.output())
        .containsExactly(
            "{'k':'a','x':2,'y':1,'z':5}",
            "{'k':'b','n':1,'y':1,'x':1}",
            "{'k':'b','n':2,'y':2,'x':2}",
            "{'k':'a','y':2,'x':3}");
  }

  @Test
  void otherKeysOrTypesAreRefusedWithWhatDiffers(@TempDir Path root) throws Exception {
    String job = job("k", "z: sum(v)");
    JobFolder folder = new JobFolder(root).file("in/1.json", "{'k': 'a', 'v': 2}").run(job);

    assertThatThrownBy(() -> folder.run(job("upper(k)", "z: sum(v)")))
        .hasMessageContainingAll("[k: string]", "[upper(k): string]");
    assertThatThrownBy(() -> folder.run(job.replace("v int", "v double")))
        .hasMessageContainingAll("sum(v): bigint", "sum(v): double");
  }

  @Test
  void aGroupWhoseResultFailsIsAmongTheRejects(@TempDir Path root) throws Exception {
    JobFolder folder =
        new JobFolder(root)
            .file("in/1.json", "{'k': 'a', 'v': 2}", "{'k': 'b', 'v': 0}")
            .run("rejects: rejects\n" + job("k", "q: 6 div sum(v)"));

    assertThat(folder.output()).containsExactly("{'k':'a','q':3}");
    assertThat(folder.lines("rejects"))
        .singleElement()
        .asString()
        .contains("'failed'", "\\'k\\':\\'b\\'", "aggregate: ", "zero");
  }

  private static String job(String key, String compute) {
    return "from: {json: {path: in, schema: 'k string, v int', maxFilesPerTrigger: 1}}\noutputMode: update\n"
        + "steps: [{aggregate: {groupBy: "
        + key
        + ", compute: {"
        + compute
        + "}}}]\n";
  }
}
