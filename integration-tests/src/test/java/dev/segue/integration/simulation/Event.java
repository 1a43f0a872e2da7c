package dev.segue.integration.simulation;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A row of a scenario's input.
 *
 * @param time its event time, in seconds
 */
record Event(int id, @Nullable Long time, String key, int value) {
  static final String SCHEMA = "id int, ts timestamp, key string, value int";

  String json() {
    String stamp = time == null ? "null" : "\"" + Instant.ofEpochSecond(time) + "\"";
    return "{\"id\": "
        + id
        + ", \"ts\": "
        + stamp
        + ", \"key\": \""
        + key
        + "\", \"value\": "
        + value
        + "}";
  }
}
