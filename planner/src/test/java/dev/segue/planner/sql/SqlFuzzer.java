package dev.segue.planner.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.job.StreamPlan;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Component;
import java.util.HashMap;
import java.util.Map;

/** A Jazzer target: any text becomes streams and steps, or is refused with a message. */
public final class SqlFuzzer {
  private SqlFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    StreamPlan source =
        StreamPlan.of(new StreamPlan.Read(new Component("rate", Node.Entries.EMPTY)));
    SqlStreams queries =
        new SqlStreams(
            new HashMap<>(Map.of("a", source, "b", source)),
            new HashMap<>(Map.of("t", Node.Entries.EMPTY)));
    try {
      queries.expand(
          StreamPlan.of(
              new StreamPlan.Sql(new String(input, UTF_8), new Location("job.yaml", 1), Map.of())));
    } catch (SegueException refusal) {
      assertThat(refusal.location().isKnown()).as(refusal.getMessage()).isTrue();
    }
  }
}
