package dev.segue.connectors.iceberg.read;

import dev.segue.connectors.table.Bounds;
import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.DataFileReader;
import dev.segue.connectors.table.Deletes;
import dev.segue.connectors.table.TableColumn;
import dev.segue.spi.connector.Worker;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Files of keys whose rows are deleted. The key's columns are read in a pass of their own, so it
 * does not matter whether the job selects them.
 *
 * @param constants those of the key's columns that the data file's partition gives
 */
record EqualityDeletes(
    List<TableColumn> key, Map<Integer, @Nullable Object> constants, List<DataFile> lists)
    implements Deletes {
  @Override
  public RoaringBitmap positions(Worker worker, DataFile file, long fromRow, long toRow)
      throws IOException {
    KeySet deleted = KeySet.of(worker, key, lists);
    DataFile keys =
        new DataFile(file.path(), file.bytes(), file.rows(), 0, constants, Bounds.NONE, List.of());
    return deleted.positionsIn(worker, new DataFileReader.Range(keys, file.path(), fromRow, toRow));
  }
}
