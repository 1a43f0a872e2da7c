package dev.segue.connectors.table.sink;

import dev.segue.connectors.table.TableColumn;
import dev.segue.formats.parquet.ParquetFile;
import dev.segue.sinks.spool.SpoolReader;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The keys that a batch of changes puts or deletes. They are staged like data, as a partition of
 * their own, and the table deletes their old rows in the commit that adds the new ones.
 *
 * <p>Rows that wait for {@code publishEvery} also carry their key and batch, so that only each
 * key's last put is published.
 */
public final class ChangedKeys {
  /** No partitioner gives this name. */
  static final String PARTITION = "\0keys";

  /** Stands for a key without columns, which every row has. */
  private static final Field NO_KEY = new Field("\0all", Primitive.BOOLEAN);

  private static final List<Field> STAMP =
      List.of(new Field("\0key", Primitive.BINARY), new Field("\0batch", Primitive.BIGINT));

  private final StructType stream;
  private final List<Integer> key;
  private final RowFitter fitter;
  private final StructType keySchema;
  private final List<Integer> inStored;
  private final long batchId;

  /** The key's columns are positions in the stream. */
  ChangedKeys(StructType stream, List<Integer> key, TableLayout layout, long batchId) {
    this.key = key;
    this.batchId = batchId;
    this.stream = stream.select(key);
    StructType table = TableColumn.schemaOf(layout.columns());
    List<Integer> inTable = this.stream.names().stream().map(table::indexOf).toList();
    fitter = new RowFitter(inTable.stream().map(layout.columns()::get).toList());
    keySchema =
        key.isEmpty()
            ? StructType.of(NO_KEY)
            : new StructType(fitter.columns().stream().map(TableColumn::stored).toList());
    inStored = inTable.stream().map(layout.stored()::indexOf).toList();
  }

  /** The columns of a table that a file of keys holds. */
  public static List<TableColumn> columnsOf(
      Storage storage, WrittenFile keys, List<TableColumn> table) throws IOException {
    try (InputFile input = storage.open(keys.path())) {
      ParquetFile footer = ParquetFile.read(input, keys.path());
      StructType found =
          footer.mappedBy(table.stream().map(TableColumn::mapping).toList()).schema();
      List<TableColumn> columns =
          table.stream().filter(column -> found.names().contains(column.name())).toList();
      if (columns.size() < footer.schema().size()
          && !footer.schema().equals(StructType.of(NO_KEY))) {
        throw new SegueException(
            "the table no longer has all columns of the key "
                + footer.schema().names()
                + ", so the rows to replace cannot be found.");
      }
      return columns;
    }
  }

  /** Whether files of these columns need no ids. */
  static boolean isKeyless(StructType schema) {
    return schema.equals(StructType.of(NO_KEY));
  }

  /** Passes on the keys of all the changes, and returns the puts. */
  Batch split(Batch changes, SpoolReader.Receiver out) throws IOException {
    int size = changes.size();
    out.accept(
        PARTITION,
        keySchema,
        key.isEmpty()
            ? new Batch(List.of(Vectors.constant(NO_KEY.type(), true, size)), size)
            : fitter.fit(stream, new Batch(key.stream().map(changes::column).toList(), size)));
    return changes.where(row -> !changes.isDelete(row));
  }

  /** Adds each row's key and batch on the way to a spool. */
  SpoolReader.Receiver stamping(SpoolReader.Receiver out) {
    return (partition, schema, rows) -> {
      List<Vector> keys =
          partition.equals(PARTITION)
              ? rows.columns().subList(0, key.size())
              : inStored.stream().map(rows::column).toList();
      List<Vector> columns = new ArrayList<>(rows.columns());
      columns.add(ValueCodec.keysOf(keys, rows.size()));
      columns.add(Vectors.constant(Primitive.BIGINT, batchId, rows.size()));
      out.accept(partition, schema.plus(STAMP), new Batch(columns, rows.size()));
    };
  }

  /**
   * Drops the waiting puts that a later batch has replaced or deleted. It must get the keys first,
   * as their partition's name ensures.
   */
  static final class LastPuts implements SpoolReader.Receiver {
    private final SpoolReader.Receiver out;
    private final KeyTable keys = new KeyTable(16);
    private long[] lastBatches = new long[16];

    LastPuts(SpoolReader.Receiver out) {
      this.out = out;
    }

    @Override
    public void accept(String partition, StructType schema, Batch rows) throws IOException {
      int width = schema.size() - STAMP.size();
      if (width < 0 || !schema.fields().subList(width, schema.size()).equals(STAMP)) {
        out.accept(partition, schema, rows);
        return;
      }
      BytesVector encoded = (BytesVector) rows.column(width);
      long[] batches = ((LongVector) rows.column(width + 1)).values();
      int[] kept = new int[rows.size()];
      int count = 0;
      for (int row = 0; row < rows.size(); row++) {
        int known = keys.size();
        int id =
            keys.add(
                encoded.data(),
                encoded.start(row),
                encoded.length(row),
                KeyHash.of(encoded.data(), encoded.start(row), encoded.length(row)));
        lastBatches = id < lastBatches.length ? lastBatches : Arrays.copyOf(lastBatches, 2 * id);
        lastBatches[id] = Math.max(lastBatches[id], batches[row]);
        if (partition.equals(PARTITION) ? id == known : lastBatches[id] == batches[row]) {
          kept[count++] = row;
        }
      }
      if (count > 0) {
        out.accept(
            partition,
            new StructType(schema.fields().subList(0, width)),
            new Batch(rows.columns().subList(0, width), rows.size()).select(kept, count));
      }
    }
  }
}
