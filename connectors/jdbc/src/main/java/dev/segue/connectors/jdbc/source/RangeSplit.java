package dev.segue.connectors.jdbc.source;

import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.type.JdbcValues;
import dev.segue.connectors.jdbc.type.UnfitValueException;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/**
 * A range of a table's keys, which PostgreSQL sends by {@code COPY} and other databases as a
 * query's result.
 */
record RangeSplit(TableReader table, KeyRange range, long estimatedRows) implements Split {
  @Override
  public Node read(Worker worker, ReadProblems problems, BatchConsumer out) throws IOException {
    RowBuffer rows = new RowBuffer(table, problems, out);
    table.read(
        worker,
        connection -> {
          if (table.database().isPostgres()) {
            copy(connection, rows);
          } else {
            select(connection, rows);
          }
        });
    return NodeWriter.write(rows.finish());
  }

  @Override
  public Split withAllColumns() {
    return new RangeSplit(table.withAllColumns(), range, estimatedRows);
  }

  private void copy(SqlConnection connection, RowBuffer rows) throws SQLException, IOException {
    CopyDecoder decoder = new CopyDecoder(table, rows);
    String sql =
        "COPY (SELECT "
            + decoder.selectList(connection)
            + rest(connection, new ArrayList<>())
            + ") TO STDOUT (FORMAT binary)";
    CopyOut copy = connection.jdbc().unwrap(PGConnection.class).getCopyAPI().copyOut(sql);
    for (byte[] message = copy.readFromCopy(); message != null; message = copy.readFromCopy()) {
      decoder.accept(message);
    }
  }

  private void select(SqlConnection connection, RowBuffer rows) throws SQLException, IOException {
    int[] used = table.used();
    String names =
        used.length == 0
            ? "1"
            : connection.names(Arrays.stream(used).mapToObj(table.columns()::get).toList());
    List<Object> parameters = new ArrayList<>();
    String sql = "SELECT " + names + rest(connection, parameters);
    try (PreparedStatement statement = connection.prepare(sql, parameters)) {
      statement.setFetchSize(Batch.ROWS);
      try (ResultSet result = statement.executeQuery()) {
        while (result.next()) {
          int field = 0;
          int bytes = 0;
          try {
            for (; field < used.length; field++) {
              bytes += JdbcValues.append(result, field + 1, rows.column(used[field]));
            }
            rows.endPut(bytes);
          } catch (UnfitValueException e) {
            rows.reject(used[field], e, String.valueOf(result.getString(field + 1)));
          }
        }
      }
    }
  }

  /** A range that is read again must give its rows in the same order. */
  private String rest(SqlConnection connection, List<Object> parameters) {
    boolean isOrdered = table.projection().positions() && !range.key().isEmpty();
    return " FROM "
        + table.from()
        + range.where(connection, parameters)
        + (isOrdered ? " ORDER BY " + connection.names(range.key()) : "");
  }
}
