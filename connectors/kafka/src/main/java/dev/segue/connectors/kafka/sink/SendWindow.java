package dev.segue.connectors.kafka.sink;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the bytes that wait in a producer. Under a quota, a full buffer would take longer to drain
 * than a record may wait.
 *
 * <p>A quota allows a burst of about ten seconds' worth. So the window grows only to what the batch
 * has had acknowledged, and closes again once the broker throttles.
 */
final class SendWindow implements Callback {
  private static final long SMALLEST_BYTES = 1 << 20;
  private static final long LARGEST_BYTES = 16 << 20;
  private static final long THROTTLED_BYTES = 256 << 10;
  private static final long BYTES_BETWEEN_CHECKS = 64 << 10;
  private static final long RECORD_OVERHEAD_BYTES = 16;

  private final AtomicLong answered = new AtomicLong();
  private final AtomicReference<@Nullable Exception> firstFailure = new AtomicReference<>();
  private long sent;
  private long sentBeforeBatch;
  private long nextCheck;

  void startBatch() {
    sentBeforeBatch = sent;
  }

  /** Counts a record of some bytes, and tells whether it is time to ask {@link #isFull}. */
  boolean add(int bytes) {
    sent += bytes + RECORD_OVERHEAD_BYTES;
    if (sent < nextCheck) {
      return false;
    }
    nextCheck = sent + BYTES_BETWEEN_CHECKS;
    return true;
  }

  boolean isFull(boolean isThrottled) {
    long done = answered.get();
    return sent - done
        > (isThrottled
            ? THROTTLED_BYTES
            : Math.min(LARGEST_BYTES, Math.max(SMALLEST_BYTES, done - sentBeforeBatch)));
  }

  /** It grows with each acknowledgement. */
  long answeredBytes() {
    return answered.get();
  }

  @Nullable Exception firstFailure() {
    return firstFailure.get();
  }

  @Override
  public void onCompletion(RecordMetadata written, @Nullable Exception failure) {
    if (failure != null) {
      firstFailure.compareAndSet(null, failure);
    } else {
      answered.addAndGet(
          Math.max(0, written.serializedKeySize())
              + Math.max(0, written.serializedValueSize())
              + RECORD_OVERHEAD_BYTES);
    }
  }
}
