package dev.segue.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.segue.integration.kafka.JavaProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Follows the guide, and finds the rows that it shows. */
class MirrorGuideTest extends DatabaseTestBase {
  private static final Pattern BLOCK =
      Pattern.compile("(?s)```(sql|yaml|sh)\n(.*?)```(?:\\s*```text\n(.*?)```)?");

  @Test
  void worksAsWritten() throws Exception {
    String guide =
        Files.readString(Path.of(System.getProperty("segue.root"), "docs/mirror-a-database.md"));
    List<MatchResult> blocks = BLOCK.matcher(guide).results().toList();
    assertThat(blocks).filteredOn(block -> block.group(3) != null).hasSize(3);
    for (MatchResult block : blocks) {
      String code = block.group(2);
      if (block.group(1).equals("yaml")) {
        Files.writeString(
            folder.resolve("mirror.yaml"),
            code.replace("jdbc:postgresql://localhost:5432/shop", db.url()));
      } else if (block.group(1).equals("sh")) {
        try (JavaProcess run =
            JavaProcess.segue(folder, code.strip().replaceFirst("^segue ", "").split(" "))) {
          run.expect(0);
        }
        await().until(() -> db.count("pg_replication_slots WHERE active") == 0);
      } else if (block.group(3) == null) {
        db.execute(code);
      } else {
        assertThat(db.rows(code)).containsExactlyElementsOf(block.group(3).lines().toList());
      }
    }
    assertThat(db.count("pg_replication_slots")).isZero();
  }
}
