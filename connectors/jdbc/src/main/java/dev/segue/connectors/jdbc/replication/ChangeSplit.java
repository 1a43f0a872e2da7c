package dev.segue.connectors.jdbc.replication;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.source.RowBuffer;
import dev.segue.connectors.jdbc.source.TableReader;
import dev.segue.connectors.jdbc.type.TextDecoder;
import dev.segue.connectors.jdbc.type.UnfitValueException;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.option.Node;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.BatchConsumer;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some changes, in order.
 *
 * <p>The log leaves out generated values, and large ones that an update did not touch. They are
 * read from the table, under a snapshot that sees the change. No earlier output could give them
 * all: a row may move from a range that the snapshot has yet to read into one that it has read. If
 * the table's row has changed again, the put is left out, and that later change stands for it.
 */
record ChangeSplit(TableReader table, PrimaryKey key, List<RowChange> changes) implements Split {
  /** The rows that are looked up are large. */
  private static final int FETCHED_ROWS = 64;

  @Override
  public long estimatedRows() {
    return changes.size();
  }

  @Override
  public Node read(Worker worker, ReadProblems problems, BatchConsumer out) throws IOException {
    RowBuffer rows = new RowBuffer(table, problems, out);
    int[] used = table.used();
    List<List<String>> lacking = changes.stream().filter(this::isLacking).map(key::of).toList();
    if (lacking.isEmpty()) {
      for (RowChange change : changes) {
        append(change, used, rows);
      }
    } else {
      table.read(worker, connection -> appendWithLookups(connection, lacking, used, rows));
    }
    rows.finish();
    return Node.Entries.EMPTY;
  }

  private boolean isLacking(RowChange change) {
    return change.lacksAny(table.projection());
  }

  private void appendWithLookups(
      SqlConnection connection, List<List<String>> keys, int[] used, RowBuffer rows)
      throws SQLException, IOException {
    String sql =
        "SELECT found.* FROM %s LEFT JOIN LATERAL (SELECT xmin, %s FROM %s followed WHERE (%s) = %s LIMIT 1) found ON true ORDER BY given.n"
            .formatted(
                key.unnest("key"),
                connection.names(Arrays.stream(used).mapToObj(table.columns()::get).toList()),
                table.from(),
                connection.names(key.places().stream().map(table.columns()::get).toList()),
                key.value("key"));
    try (PreparedStatement statement = connection.prepare(sql, key.arrays(keys))) {
      statement.setFetchSize(FETCHED_ROWS);
      try (ResultSet found = statement.executeQuery()) {
        for (RowChange change : changes) {
          RowChange whole = isLacking(change) ? complete(change, found, used) : change;
          if (whole != null) {
            append(whole, used, rows);
          }
        }
      }
    }
  }

  /**
   * A put with the values of the result's next row; null if that row is gone, or is a later
   * version.
   */
  private static @Nullable RowChange complete(RowChange put, ResultSet found, int[] used)
      throws SQLException {
    String writer = found.next() ? found.getString(1) : null;
    if (writer == null) {
      return null;
    }
    // A row that a subtransaction wrote has another id than the log's, so then its values must
    // tell.
    boolean isSameVersion = Integer.parseUnsignedInt(writer) == put.transaction();
    byte[] @Nullable [] values = put.values().clone();
    boolean hasSameValues = true;
    for (int field = 0; field < used.length; field++) {
      String text = found.getString(field + 2);
      values[used[field]] = text == null ? null : text.getBytes(UTF_8);
      hasSameValues &=
          put.missing().get(used[field])
              || Arrays.equals(values[used[field]], put.values()[used[field]]);
    }
    return isSameVersion || hasSameValues
        ? new RowChange(put.transaction(), false, values, new BitSet(0))
        : null;
  }

  private static void append(RowChange change, int[] used, RowBuffer rows) throws IOException {
    for (int column : used) {
      byte[] value = change.values()[column];
      try {
        if (value == null) {
          rows.column(column).appendNull();
        } else {
          TextDecoder.append(value, 0, value.length, rows.column(column));
        }
      } catch (UnfitValueException e) {
        rows.reject(
            column,
            e,
            Stream.of(change.values())
                .map(text -> text == null ? "null" : new String(text, UTF_8))
                .collect(Collectors.joining(", ")));
        return;
      }
    }
    if (change.isDelete()) {
      rows.endDelete();
    } else {
      rows.endPut(change.bytes());
    }
  }
}
