package dev.segue.connectors.iceberg.write;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.table.TableColumn;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataColumns;
import org.jspecify.annotations.Nullable;

/**
 * The row ids and sequence numbers of a version 3 table. A row inherits them from its file, so it
 * must store them once it is moved.
 */
record RowLineage(long firstId, long sequence) implements Serializable {
  static final List<TableColumn> COLUMNS =
      Stream.of(MetadataColumns.ROW_ID, MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER)
          .map(
              field ->
                  new TableColumn(
                      field.name(),
                      field.fieldId(),
                      List.of(field.name()),
                      Primitive.BIGINT,
                      List.of(),
                      false,
                      null))
          .toList();

  /** What a file's rows inherit; null if it has no row ids yet. */
  static @Nullable RowLineage of(org.apache.iceberg.DataFile file) {
    Long firstId = file.firstRowId();
    return firstId == null ? null : new RowLineage(firstId, file.dataSequenceNumber());
  }

  /**
   * Fills the nulls in the last two columns of some rows of the file, which have their positions.
   */
  Batch fill(Batch rows) {
    long[] positions = requireNonNull(requireNonNull(rows.origin()).positions());
    List<Vector> columns = new ArrayList<>(rows.columns());
    int ids = columns.size() - COLUMNS.size();
    columns.set(ids, orElse(columns.get(ids), row -> firstId + positions[row] - 1));
    columns.set(ids + 1, orElse(columns.get(ids + 1), row -> sequence));
    return rows.withColumns(columns);
  }

  private static Vector orElse(Vector stored, IntToLongFunction inherited) {
    long[] values = new long[stored.size()];
    Arrays.setAll(
        values,
        row ->
            stored.isNull(row) ? inherited.applyAsLong(row) : ((LongVector) stored).values()[row]);
    return new LongVector(Primitive.BIGINT, values.length, values, null);
  }
}
