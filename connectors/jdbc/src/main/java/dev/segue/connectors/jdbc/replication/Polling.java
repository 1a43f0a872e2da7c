package dev.segue.connectors.jdbc.replication;

import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;

/** Waits between two looks at the server. */
final class Polling {
  private Polling() {}

  static void pause() {
    pause(Duration.ofMillis(10));
  }

  static void pause(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UncheckedIOException(
          new InterruptedIOException("stopped while waiting for PostgreSQL"));
    }
  }
}
