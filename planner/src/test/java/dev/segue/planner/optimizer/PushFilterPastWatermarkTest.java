package dev.segue.planner.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PushFilterPastWatermarkTest {
  private static final String JOB =
      "from: {SOURCE}\nto: {json: {path: out}}\nsteps:\n- watermark: {column: ts, delay: 1m}\n- filter: id > 1\n";

  @TempDir private Path folder;

  @Test
  void passesAWatermarkThatNothingUses() throws IOException {
    assertThat(Plans.print(folder, JOB))
        .isEqualTo(
            """
        from
          json
          filter id > 1
        watermark {column: ts, delay: 1m}
        to json
        """);
  }

  @Test
  void staysWhereTheRowsThatItDropsDecideWhichAreLate() throws IOException {
    assertThat(Plans.print(folder, JOB + "- dropDuplicatesWithinWatermark: id\n"))
        .isEqualTo(
            """
        from
          json
        watermark {column: ts, delay: 1m}
        filter id > 1
        dropDuplicatesWithinWatermark id
        to json
        """);
  }
}
