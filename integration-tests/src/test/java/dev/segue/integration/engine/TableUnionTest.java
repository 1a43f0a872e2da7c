package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.segue.job.run.RunOptions;
import dev.segue.job.run.TestHooks;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableUnionTest {
  private static final String JOB =
      """
      tables:
        old: {json: {path: old.json, schema: k int}}
        new: {json: {path: new.json, schema: k int}, refreshEvery: 0s}
      streams:
        ids: {json: {path: ids, schema: k int, maxFilesPerTrigger: 1}}
      from:
        sql: select k from ids where k in (select k from old union all select k from new)
      """;

  @Test
  void aLaterMemberThatIsEmptyAtARefreshKeepsTheLastVersion(@TempDir Path root) throws Exception {
    JobFolder folder =
        new JobFolder(root)
            .file("old.json", "{'k': 1}")
            .file("new.json", "{'k': 2}", "{'k': 3}")
            .file("ids/1.json", "{'k': 2}")
            .file("ids/2.json", "{'k': 3}");

    folder.run(
        JOB,
        RunOptions.builder().threads(1),
        TestHooks.NONE,
        batch -> assertThatNoException().isThrownBy(() -> folder.file("new.json", " ")));

    assertThat(folder.output()).containsExactly("{'k':2}", "{'k':3}");
    assertThat(folder.warnings())
        .singleElement()
        .asString()
        .contains("the static table new.json was not refreshed");
  }
}
