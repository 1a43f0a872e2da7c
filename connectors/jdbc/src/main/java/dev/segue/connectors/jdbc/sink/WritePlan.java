package dev.segue.connectors.jdbc.sink;

import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.type.StructType;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a batch does to the table.
 *
 * @param key the columns that identify a row, if it upserts
 * @param hasNullKeys whether the key is of groups, one of which may be null
 */
record WritePlan(StructType schema, Mode mode, List<Integer> key, boolean hasNullKeys) {
  enum Mode {
    APPEND,
    /** Upserts rows, of which the last with a key counts. */
    UPSERT_ROWS,
    /** Upserts and deletes changes, of which no two have the same key. */
    UPSERT_CHANGES,
    /** Deletes all rows first. */
    REPLACE
  }

  static WritePlan of(@Nullable List<String> keys, SinkContext context) {
    StructType schema = context.schema();
    List<Integer> given =
        keys == null ? null : keys.stream().map(schema::indexOf).distinct().toList();
    List<Integer> own = context.changeKey().orElse(null);
    if (given != null && own != null && !Set.copyOf(given).equals(Set.copyOf(own))) {
      throw new SegueException(
              "`keys` must be the change stream's key, "
                  + own.stream().map(schema::name).toList()
                  + ", since a delete has no other columns.")
          .withNote("Leave `keys` out.");
    }
    List<Integer> key = requireNonNullElse(given, requireNonNullElse(own, List.of()));
    // A change stream with no key is a table of one row.
    boolean replaces =
        context.outputMode() == OutputMode.COMPLETE || (own != null && own.isEmpty());
    Mode mode =
        replaces
            ? Mode.REPLACE
            : own != null ? Mode.UPSERT_CHANGES : given != null ? Mode.UPSERT_ROWS : Mode.APPEND;
    return new WritePlan(schema, mode, key, context.isAggregated());
  }

  boolean upserts() {
    return mode == Mode.UPSERT_ROWS || mode == Mode.UPSERT_CHANGES;
  }
}
