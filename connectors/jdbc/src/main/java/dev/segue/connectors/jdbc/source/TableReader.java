package dev.segue.connectors.jdbc.source;

import dev.segue.connectors.jdbc.client.SqlColumn;
import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.client.SqlDatabase;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.source.Projection;
import java.io.IOException;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a task needs to read some columns of a table or a query.
 *
 * @param columns one for each field of the projection
 * @param snapshot the id of the PostgreSQL snapshot that all the batch's tasks read, if there is
 *     one
 */
public record TableReader(
    SqlDatabase database,
    String label,
    String from,
    boolean isTable,
    List<SqlColumn> columns,
    Projection projection,
    @Nullable String snapshot)
    implements Serializable {

  /** Reads rows in a transaction. */
  @FunctionalInterface
  public interface Read {
    void on(SqlConnection connection) throws SQLException, IOException;
  }

  /** The places of the columns that the plan reads. */
  public int[] used() {
    return IntStream.range(0, columns.size()).filter(projection::uses).toArray();
  }

  TableReader withAllColumns() {
    return new TableReader(database, label, from, isTable, columns, projection.whole(), snapshot);
  }

  /** Reads under the snapshot, on a connection from the worker's pool. */
  public void read(Worker worker, Read read) throws IOException {
    SqlConnection kept = worker.resources().take(database, SqlConnection.class);
    SqlConnection connection = kept == null ? database.connect() : kept;
    boolean isReusable = false;
    try {
      if (snapshot == null) {
        connection.begin();
      } else {
        SharedSnapshot.join(connection, snapshot);
      }
      read.on(connection);
      if (snapshot != null && isTable) {
        SharedSnapshot.requireNoRewrite(connection, from);
      }
      connection.rollback();
      isReusable = true;
    } catch (SQLException e) {
      throw database.explain(e);
    } finally {
      if (isReusable) {
        worker.resources().keep(database, connection);
      } else {
        connection.close();
      }
    }
  }
}
