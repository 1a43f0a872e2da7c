package dev.segue.connectors.kafka.source;

import dev.segue.spi.error.SegueException;
import java.util.function.Consumer;

/**
 * Reports records that are gone: by stopping the query, or with a warning if {@code onGap} says so.
 */
final class Gaps {
  private final KafkaOptions.OnGap policy;
  private final Consumer<String> report;

  Gaps(KafkaOptions.OnGap policy, Consumer<String> report) {
    this.policy = policy;
    this.report = report;
  }

  /** Records that the query needs are gone. */
  void lost(String description) {
    lost(description, "the earliest record left");
  }

  /**
   * Records that the query needs are gone.
   *
   * @param resumption where it can go on from
   */
  void lost(String description, String resumption) {
    if (policy == KafkaOptions.OnGap.FAIL) {
      throw new SegueException(description)
          .withNote("Set `onGap: warn` to go on from " + resumption + ".");
    }
    report.accept(description);
  }

  /** Reads: offsets 3 to 7. The end is not part of the range. */
  static String range(long from, long end) {
    return end - from == 1 ? "offset " + from : "offsets " + from + " to " + (end - 1);
  }
}
