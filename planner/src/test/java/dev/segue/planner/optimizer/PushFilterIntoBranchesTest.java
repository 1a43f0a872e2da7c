package dev.segue.planner.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PushFilterIntoBranchesTest {
  @TempDir private Path folder;

  @Test
  void reachesEverySourceButStaysAfterAnExport() throws IOException {
    assertThat(
            Plans.print(
                folder,
                """
        from:
          union:
            - {name: other, SOURCE}
            - followedBy:
                - {name: history, SOURCE, export: {cut: max(ts)}}
                - {name: live, SOURCE}
        steps: [{filter: id > 1}]
        to: {json: {path: out}}
        """))
        .isEqualTo(
            """
        union
          from other
            json
            filter id > 1
          followedBy
            history
              json
              export $cut = max(ts)
              filter id > 1
            live
              json
              filter id > 1
        to json
        """);
  }
}
