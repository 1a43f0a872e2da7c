package dev.segue.connectors.jdbc.replication;

import dev.segue.connectors.jdbc.client.SqlConnection;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which transactions a snapshot sees.
 *
 * @param next the first id that it takes for the future
 * @param running the earlier ids that had not ended
 */
record Visibility(long next, Set<Long> running) {
  /** The snapshot of the connection's transaction, as {@code xmin:xmax:running}. */
  static String current(SqlConnection connection) {
    return connection.text("SELECT pg_current_snapshot()");
  }

  static Visibility parse(String text) {
    String[] parts = text.split(":", -1);
    return new Visibility(
        Long.parseLong(parts[1]),
        Stream.of(parts[2].split(","))
            .filter(id -> !id.isEmpty())
            .map(Long::valueOf)
            .collect(Collectors.toUnmodifiableSet()));
  }

  /**
   * Whether it sees a committed transaction. The log gives only an id's low 32 bits, so the nearest
   * such id is meant.
   */
  boolean sees(int transaction) {
    long id = next + (transaction - (int) next);
    return id < next && !running.contains(id);
  }
}
