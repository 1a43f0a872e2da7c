package dev.segue.connectors.jdbc.sink;

import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.type.BinaryEncoder;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Sends rows to a PostgreSQL table by binary {@code COPY}. */
final class CopyLoader {
  private static final byte[] HEADER =
      "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(StandardCharsets.ISO_8859_1);
  private static final int MESSAGE_BYTES = 1 << 16;

  private final SqlConnection connection;
  private final String sql;
  private final BinaryEncoder[] encoders;
  private final boolean marksDeletes;
  private final ByteWriter buffer = new ByteWriter(2 * MESSAGE_BYTES);

  /**
   * A loader of a table, with or without a list of columns.
   *
   * @param marksDeletes whether a last column tells deletes from puts. If not, deletes are passed
   *     over
   */
  CopyLoader(
      SqlConnection connection, String into, List<BinaryEncoder> encoders, boolean marksDeletes) {
    this.connection = connection;
    this.encoders = encoders.toArray(BinaryEncoder[]::new);
    this.marksDeletes = marksDeletes;
    sql = "COPY " + into + " FROM STDIN (FORMAT binary)";
  }

  void load(Iterable<Batch> rows) {
    connection.call(
        jdbc -> {
          CopyIn copy = jdbc.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
          try {
            buffer.resize(0);
            buffer.write(HEADER);
            for (Batch batch : rows) {
              write(batch, copy);
            }
            BinaryEncoder.writeShort(-1, buffer);
            send(copy);
            return copy.endCopy();
          } finally {
            // The driver takes no other command while a copy is open.
            if (copy.isActive()) {
              Resources.discard(copy::cancelCopy);
            }
          }
        });
  }

  private void write(Batch batch, CopyIn copy) throws SQLException {
    Vector[] columns = batch.columns().toArray(Vector[]::new);
    for (int row = 0; row < batch.size(); row++) {
      if (!marksDeletes && batch.isDelete(row)) {
        continue;
      }
      BinaryEncoder.writeShort(encoders.length + (marksDeletes ? 1 : 0), buffer);
      for (int column = 0; column < encoders.length; column++) {
        encoders[column].write(columns[column], row, buffer);
      }
      if (marksDeletes) {
        buffer.writeInt(Integer.reverseBytes(1));
        buffer.writeByte(batch.isDelete(row) ? 1 : 0);
      }
      if (buffer.size() >= MESSAGE_BYTES) {
        send(copy);
      }
    }
  }

  private void send(CopyIn copy) throws SQLException {
    copy.writeToCopy(buffer.array(), 0, buffer.size());
    buffer.resize(0);
  }
}
