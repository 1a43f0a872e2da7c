package dev.segue.connectors.kafka.source.fetch;

import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.connectors.kafka.client.Throttle;
import java.io.Serializable;
import java.time.Duration;

/**
 * A split's place in its batch, from which it judges whether a quota makes that too slow. A split
 * cannot simply end early, since it must give the same rows if it is read again.
 *
 * @param before the offsets of the splits before it
 */
public record BatchPace(long plannedAtMillis, long before, long total) implements Serializable {
  /** How many times the connection's patience a batch may take. */
  private static final int MOST_PATIENCES = 3;

  private static final double NEARLY_DONE = 0.8;

  /**
   * Gives the batch up if it would take too long at this pace. Splits may run in turn or side by
   * side, so it goes by the higher estimate of progress. The next batch is sized as if they ran in
   * turn. While nothing at all has come, a smaller batch would do no better.
   */
  void require(KafkaConnection connection, String topic, long read, long own) {
    long millis = System.currentTimeMillis() - plannedAtMillis;
    long patience = connection.patience().toMillis();
    double inTurn = (double) (before + read) / (double) total;
    double done = Math.max(inTurn, (double) read / (double) own);
    if (total > 1
        && millis > 2 * patience
        && done > 0
        && done < NEARLY_DONE
        && (double) millis > done * (double) (MOST_PATIENCES * patience)) {
      throw Throttle.giveUp(
          connection, "reads of topic `" + topic + "`", inTurn, Duration.ofMillis(millis));
    }
  }
}
