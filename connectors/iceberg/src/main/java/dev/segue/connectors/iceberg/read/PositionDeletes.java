package dev.segue.connectors.iceberg.read;

import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.DataFileReader;
import dev.segue.connectors.table.Deletes;
import dev.segue.connectors.table.TableColumn;
import dev.segue.formats.parquet.FileChecks;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongVector;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/**
 * A Parquet file of deleted positions, which may serve many data files.
 *
 * @param location the data file's, as it was before any copy
 */
public record PositionDeletes(DataFile list, String location) implements Deletes {
  /** The columns of such a file. Iceberg reserves their ids. */
  public static final List<TableColumn> COLUMNS =
      List.of(
          new TableColumn(
              "file_path",
              Integer.MAX_VALUE - 101,
              List.of("file_path"),
              Primitive.STRING,
              List.of(),
              true,
              null),
          new TableColumn(
              "pos",
              Integer.MAX_VALUE - 102,
              List.of("pos"),
              Primitive.BIGINT,
              List.of(),
              true,
              null));

  private record ByFile(Map<String, RoaringBitmap> positions) implements DeleteCache.Sized {
    @Override
    public long bytes() {
      return positions.entrySet().stream()
          .mapToLong(file -> 2L * file.getKey().length() + file.getValue().getLongSizeInBytes())
          .sum();
    }
  }

  @Override
  public RoaringBitmap positions(Worker worker, DataFile file, long fromRow, long toRow)
      throws IOException {
    return DeleteCache.of(worker)
        .get(list.path(), ByFile.class, () -> read(worker))
        .positions()
        .getOrDefault(location, new RoaringBitmap());
  }

  private ByFile read(Worker worker) throws IOException {
    Map<String, RoaringBitmap> byFile = new HashMap<>();
    new DataFileReader(COLUMNS, Projection.all(TableColumn.schemaOf(COLUMNS)))
        .read(
            worker,
            DataFileReader.Range.whole(list),
            batch -> {
              BytesVector files = (BytesVector) batch.column(0);
              long[] positions = ((LongVector) batch.column(1)).values();
              RoaringBitmap deleted = null;
              for (int row = 0; row < batch.size(); row++) {
                FileChecks.require(
                    !files.isNull(row)
                        && !batch.column(1).isNull(row)
                        && positions[row] >>> Integer.SIZE == 0,
                    "a deleted position is missing or out of range");
                if (deleted == null
                    || files.start(row) != files.start(row - 1)
                    || files.length(row) != files.length(row - 1)) {
                  deleted =
                      byFile.computeIfAbsent(files.string(row), unused -> new RoaringBitmap());
                }
                deleted.add((int) positions[row]);
              }
            });
    return new ByFile(byFile);
  }
}
