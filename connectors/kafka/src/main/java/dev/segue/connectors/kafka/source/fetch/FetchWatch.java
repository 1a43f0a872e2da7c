package dev.segue.connectors.kafka.source.fetch;

import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.connectors.kafka.client.Lanes;
import dev.segue.connectors.kafka.client.Throttle;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Watches a consumer that waits for records, and tells an outage from a quota. */
final class FetchWatch {
  private final KafkaConnection connection;
  private final Throttle throttle;
  private final long pauseNanos;
  private final long silenceNanos;
  private long movedNanos = System.nanoTime();

  FetchWatch(KafkaConnection connection, KafkaConsumer<?, ?> consumer) {
    this.connection = connection;
    throttle = new Throttle(consumer::metrics);
    pauseNanos = connection.patience().toNanos() / 10;
    silenceNanos =
        Math.max(connection.patience().toNanos(), KafkaConnection.REQUEST_TIMEOUT.toNanos());
  }

  boolean isThrottled() {
    return throttle.isActive();
  }

  /**
   * Whether it waits out a quota's pause. Records come in bursts, so only then is their pace known.
   */
  boolean isPaused() {
    return System.nanoTime() - movedNanos > pauseNanos && isThrottled();
  }

  /** Notes that the position has moved, or that a wait begins. */
  void moved() {
    movedNanos = System.nanoTime();
  }

  /** Throws if nothing has come for too long, and no quota explains that. */
  void requireAnswer(TopicPartition partition) {
    if (System.nanoTime() - movedNanos > silenceNanos && !isThrottled()) {
      throw connection.silent("read " + Lanes.of(partition));
    }
  }
}
