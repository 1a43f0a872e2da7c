package dev.segue.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class LongChecksTest {
  @Test
  void theScriptNamesEveryScaleCheck() throws IOException {
    String script = Files.readString(Bench.ROOT.resolve("bin/long-checks"));
    String listed = script.split("scale_checks=\\(", 2)[1].split("\\)", 2)[0];

    assertThat(listed.split("\\s+"))
        .containsExactlyElementsOf(
            Arrays.stream(Workload.values())
                .filter(Workload::isScaleCheck)
                .map(Workload::label)
                .toList());
  }
}
