package dev.segue.connectors.jdbc.replication;

import dev.segue.connectors.jdbc.client.SqlConnection;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Drops the changes that the snapshot's rows already had: those whose transaction was visible to
 * their key's range. A place in the log cannot tell that, since commits become visible in another
 * order than they are logged.
 */
final class SnapshotFilter {
  private final List<LogPosition.Range> ranges;
  private final List<Visibility> snapshots;
  private final PrimaryKey key;

  SnapshotFilter(List<LogPosition.Range> ranges, PrimaryKey key) {
    this.ranges = ranges;
    this.key = key;
    snapshots = ranges.stream().map(range -> Visibility.parse(range.snapshot())).toList();
  }

  /** Whether every range saw a transaction. */
  boolean sawWhole(int transaction, long commit) {
    return !ranges.isEmpty()
        && commit < ranges.get(0).before()
        && snapshots.get(0).sees(transaction);
  }

  /**
   * The changes that no range had. The server compares the keys, since their order may depend on
   * its collations.
   */
  List<RowChange> unseen(List<RowChange> changes, SqlConnection connection) {
    List<Integer> doubtful = new ArrayList<>();
    List<List<String>> bounds = new ArrayList<>();
    for (int index = 0; index < changes.size(); index++) {
      int first = firstToSee(changes.get(index).transaction());
      if (first < ranges.size()) {
        doubtful.add(index);
        bounds.add(ranges.get(first - 1).through());
      }
    }
    if (doubtful.isEmpty()) {
      return changes;
    }
    List<Object> parameters =
        new ArrayList<>(
            key.arrays(doubtful.stream().map(index -> key.of(changes.get(index))).toList()));
    parameters.addAll(key.arrays(bounds));
    BitSet seen = new BitSet();
    connection
        .query(
            "SELECT n FROM "
                + key.unnest("key", "bound")
                + " WHERE "
                + key.value("key")
                + " > "
                + key.value("bound"),
            row -> row.getInt(1),
            parameters.toArray())
        .forEach(number -> seen.set(doubtful.get(number - 1)));
    return IntStream.range(0, changes.size())
        .filter(index -> !seen.get(index))
        .mapToObj(changes::get)
        .toList();
  }

  /**
   * Later ranges see all that earlier ones do. The first saw none of the transactions that come
   * here.
   */
  private int firstToSee(int transaction) {
    int low = 1;
    int high = ranges.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (snapshots.get(middle).sees(transaction)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
