package dev.segue.connectors.table.source;

import static java.util.Objects.requireNonNullElse;

import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.TableColumn;
import dev.segue.connectors.table.TableSchema;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How far a table has been read. Its size does not depend on the number of files, since a version's
 * files can be listed again in the same order.
 *
 * @param table the table's id
 * @param travel the option that fixed the version
 * @param inSnapshot whether the version's own files are being read, and not the commits after it
 * @param cursor how far that snapshot, or else the next commit, has been read
 * @param end the last version to read, once the source has been a history
 */
record TablePosition(
    String table,
    @Nullable String travel,
    Map<String, Integer> columnIds,
    Version version,
    boolean inSnapshot,
    @Nullable Cursor cursor,
    @Nullable Version end,
    long filesRead,
    long bytesRead) {
  /**
   * A place in a list of files.
   *
   * @param orderBy the column that they were sorted by
   * @param files how many have been started
   * @param rows how many rows of the last of those have been read
   * @param checksum of their names
   */
  record Cursor(@Nullable String orderBy, int files, long rows, long checksum) {
    static long checksum(long before, DataFile next) {
      return before * 1_000_003 + StoragePaths.name(next.path()).hashCode();
    }
  }

  /**
   * The position to start from. Until something is read, it follows changes to the options and a
   * table that is made anew.
   */
  static TablePosition of(@Nullable Node stored, Table table, TableOptions options)
      throws IOException {
    TablePosition kept = stored == null ? null : NodeReader.read(stored, TablePosition.class);
    if (kept != null && kept.hasStarted()) {
      if (options.travel() != null && !options.travel().equals(kept.travel())) {
        throw new SegueException(
                "`"
                    + options.travel()
                    + "` is new, but `"
                    + table.name()
                    + "` has already been read from another version.")
            .withNote("Put the option back as it was, or read that version with a new checkpoint.");
      }
      return kept;
    } else if (kept != null
        && table.had(kept.table())
        && Objects.equals(kept.travel(), options.travel())
        && (kept.version().equals(Version.EMPTY) || table.find(kept.version().id()).isPresent())) {
      return kept;
    }
    TableSchema schema = options.schemaIn(table);
    ColumnIds ids = new ColumnIds(Map.of());
    ids.bind(requireNonNullElse(options.schema(), TableColumn.schemaOf(schema.columns())), schema);
    return new TablePosition(
        table.id(),
        options.travel(),
        ids.toMap(),
        options.versionIn(table),
        true,
        null,
        null,
        0,
        0);
  }

  boolean hasStarted() {
    return !inSnapshot || cursor != null || filesRead > 0;
  }

  TablePosition endingAt(@Nullable Version last) {
    return new TablePosition(
        table, travel, columnIds, version, inSnapshot, cursor, last, filesRead, bytesRead);
  }

  TablePosition movedTo(Pending.Move move) {
    return new TablePosition(
        move.table(),
        travel,
        move.columnIds(),
        move.version(),
        move.inSnapshot(),
        null,
        end,
        filesRead,
        bytesRead);
  }

  /** The position after some more rows of a file. */
  TablePosition after(Pending.Read read, long fromRow, long toRow) {
    DataFile file = read.file();
    int files = cursor == null ? 0 : cursor.files();
    long checksum = cursor == null ? 0 : cursor.checksum();
    Cursor next =
        fromRow == 0
            ? new Cursor(read.orderBy(), files + 1, toRow, Cursor.checksum(checksum, file))
            : new Cursor(read.orderBy(), files, toRow, checksum);
    return new TablePosition(
        table,
        travel,
        columnIds,
        version,
        inSnapshot,
        next,
        end,
        filesRead + (toRow == file.rows() ? 1 : 0),
        bytesRead + read.bytesBefore(toRow) - read.bytesBefore(fromRow));
  }
}
