package dev.segue.connectors.iceberg.read;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.DataFileReader;
import dev.segue.connectors.table.TableColumn;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Some values of a key, and the search for their rows. A null equals a null. Once it is read,
 * threads may share it.
 */
public final class KeySet implements DeleteCache.Sized {
  private static final int BYTES_PER_KEY = 40;

  private final DataFileReader reader;
  private final KeyTable keys = new KeyTable(Batch.ROWS);

  /**
   * The sorted values of each column that has no null, and a type whose statistics they can be
   * compared with.
   */
  private final Map<Integer, long[]> numbers = new HashMap<>();

  private KeySet(List<TableColumn> columns) {
    List<Field> fields = new ArrayList<>();
    List<TableColumn> numbered = new ArrayList<>();
    // Two fields of one struct are two columns of one name.
    for (TableColumn column : columns) {
      String name =
          column.name()
              + (fields.stream().anyMatch(field -> field.name().equals(column.name()))
                  ? "#" + fields.size()
                  : "");
      fields.add(new Field(name, column.type()));
      numbered.add(
          new TableColumn(
              name,
              column.id(),
              column.storedNames(),
              column.type(),
              column.children(),
              false,
              column.fallback()));
    }
    reader = new DataFileReader(numbered, Projection.all(new StructType(fields)).withPositions());
  }

  /** The keys in some files. The tasks of a process read them once. */
  public static KeySet of(Worker worker, List<TableColumn> columns, List<DataFile> files)
      throws IOException {
    return DeleteCache.of(worker)
        .get(
            List.of(columns, files.stream().map(DataFile::path).toList()),
            KeySet.class,
            () -> read(worker, columns, files));
  }

  private static KeySet read(Worker worker, List<TableColumn> columns, List<DataFile> files)
      throws IOException {
    KeySet set = new KeySet(columns);
    Map<Integer, LongStream.Builder> numbers = new HashMap<>();
    IntStream.range(0, columns.size())
        .filter(column -> Values.isLong(columns.get(column).type()))
        .forEach(column -> numbers.put(column, LongStream.builder()));
    ByteWriter key = new ByteWriter(64);
    for (DataFile file : files) {
      set.reader.read(
          worker,
          DataFileReader.Range.whole(file),
          batch -> {
            for (int row = 0; row < batch.size(); row++) {
              set.keys.add(encode(batch, row, key));
            }
            numbers
                .entrySet()
                .removeIf(
                    column ->
                        !addNumbers((LongVector) batch.column(column.getKey()), column.getValue()));
          });
    }
    numbers.forEach((column, values) -> set.numbers.put(column, values.build().sorted().toArray()));
    return set;
  }

  /** The positions, from 0, of the live rows in a range that have one of the keys. */
  public RoaringBitmap positionsIn(Worker worker, DataFileReader.Range range) throws IOException {
    RoaringBitmap found = new RoaringBitmap();
    ByteWriter key = new ByteWriter(64);
    reader.read(
        worker,
        range,
        (bounds, rows) -> liesOutside(bounds),
        batch -> {
          long[] positions = requireNonNull(requireNonNull(batch.origin()).positions());
          for (int row = 0; row < batch.size(); row++) {
            if (keys.find(encode(batch, row, key)) >= 0) {
              found.add((int) (positions[row] - 1));
            }
          }
        });
    return found;
  }

  @Override
  public long bytes() {
    return keys.keyBytes() + (long) keys.size() * (BYTES_PER_KEY + Long.BYTES * numbers.size());
  }

  private boolean liesOutside(Batch bounds) {
    return numbers.entrySet().stream()
        .anyMatch(
            column -> {
              if (!(bounds.column(column.getKey()) instanceof LongVector range)
                  || range.isNull(0)) {
                return false;
              }
              long[] sorted = column.getValue();
              int found = Arrays.binarySearch(sorted, range.values()[0]);
              int next = found < 0 ? -found - 1 : found;
              return next == sorted.length || sorted[next] > range.values()[1];
            });
  }

  /** Returns false at a null, of which bounds say nothing. */
  private static boolean addNumbers(LongVector values, LongStream.Builder out) {
    for (int row = 0; row < values.size(); row++) {
      if (values.isNull(row)) {
        return false;
      }
      out.add(values.values()[row]);
    }
    return true;
  }

  private static ByteWriter encode(Batch batch, int row, ByteWriter key) {
    key.resize(0);
    for (Vector column : batch.columns()) {
      ValueCodec.writeKey(column, row, key);
    }
    return key;
  }
}
