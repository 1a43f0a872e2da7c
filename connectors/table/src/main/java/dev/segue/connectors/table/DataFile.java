package dev.segue.connectors.table;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file of a table.
 *
 * @param path as storage takes it
 * @param rows deleted ones included
 * @param sequence orders files by when their rows were added
 * @param constants the values that its partition gives, by the position of their column among those
 *     that were asked for. They have the table's types, and win over stored ones
 * @param bounds from {@code ReadColumns.boundsOf}
 */
public record DataFile(
    String path,
    long bytes,
    long rows,
    long sequence,
    Map<Integer, @Nullable Object> constants,
    Bounds bounds,
    List<Deletes> deletes)
    implements Serializable {}
