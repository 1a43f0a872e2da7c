package dev.segue.connectors.jdbc.source;

import dev.segue.connectors.jdbc.client.SqlColumn;
import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.type.BinaryDecoder;
import dev.segue.connectors.jdbc.type.PostgresTypes;
import dev.segue.connectors.jdbc.type.TextDecoder;
import dev.segue.connectors.jdbc.type.UnfitValueException;
import dev.segue.spi.vector.VectorBuilder;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import org.postgresql.util.ByteConverter;

/**
 * Decodes the messages of a binary {@code COPY}. Each holds a count of fields, and each field's
 * length and bytes.
 */
final class CopyDecoder {
  /** A signature, flags, and the length of an extension that no server sends. */
  private static final int HEADER_BYTES = 19;

  private final List<SqlColumn> columns;
  private final RowBuffer rows;
  private final int[] used;
  private final VectorBuilder[] builders;
  private final BinaryDecoder[] decoders;
  private int skipped = HEADER_BYTES;

  CopyDecoder(TableReader table, RowBuffer rows) {
    this.rows = rows;
    used = table.used();
    columns = Arrays.stream(used).mapToObj(table.columns()::get).toList();
    builders = Arrays.stream(used).mapToObj(rows::column).toArray(VectorBuilder[]::new);
    decoders = new BinaryDecoder[used.length];
    for (int field = 0; field < used.length; field++) {
      VectorBuilder builder = builders[field];
      decoders[field] =
          isBinary(columns.get(field))
              ? BinaryDecoder.into(builder)
              : (bytes, start, length) -> TextDecoder.append(bytes, start, length, builder);
    }
  }

  /** What the query must select. */
  String selectList(SqlConnection connection) {
    return columns.stream()
        .map(
            column ->
                isBinary(column)
                    ? connection.quote(column.name())
                    : PostgresTypes.asText(connection.quote(column.name()), column.code()))
        .collect(Collectors.joining(", "));
  }

  void accept(byte[] message) throws IOException {
    int start = skipped;
    skipped = 0;
    if (ByteConverter.int2(message, start) < 0) {
      return;
    }
    int next = start + Short.BYTES;
    int field = 0;
    try {
      for (; field < decoders.length; field++) {
        int length = ByteConverter.int4(message, next);
        next += Integer.BYTES;
        if (length < 0) {
          builders[field].appendNull();
        } else {
          decoders[field].append(message, next, length);
          next += length;
        }
      }
      rows.endPut(message.length);
    } catch (UnfitValueException e) {
      rows.reject(
          used[field],
          e,
          Base64.getEncoder().encodeToString(Arrays.copyOfRange(message, start, message.length)));
    }
  }

  private static boolean isBinary(SqlColumn column) {
    return PostgresTypes.readsBinary(column.code(), column.type());
  }
}
