package dev.segue.spi.connector;

import dev.segue.storage.Storage;
import java.time.Clock;
import java.time.Duration;

/** What the coordinator gives every connector. */
public interface ConnectorContext {
  /** How long a check before the first batch waits for a broker or store. */
  Duration CHECK_TIMEOUT = Duration.ofSeconds(15);

  Storage storage();

  Clock clock();

  /** Makes a path from the options absolute. */
  String resolve(String path);

  /** A resolved path as messages show it: relative to the job, if it lies below it. */
  String display(String path);

  /** Tells the user of something that does not stop the query. */
  void warn(String message);
}
