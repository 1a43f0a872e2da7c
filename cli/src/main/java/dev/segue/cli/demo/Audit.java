package dev.segue.cli.demo;

import dev.segue.formats.parquet.ParquetFile;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.storage.FileInfo;
import dev.segue.storage.InputFile;
import dev.segue.storage.LocalStorage;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Set;

/**
 * Counts the orders in the output by reading its files, without asking the query or its checkpoint.
 */
final class Audit implements ReadProblems {
  private final BitSet seen = new BitSet(Orders.TOTAL);
  private long rows;

  private Audit() {}

  /**
   * Reads what any reader of the folder would: the files whose names do not start with {@code .} or
   * {@code _}.
   */
  static Audit of(Path folder) throws IOException {
    Audit audit = new Audit();
    try (Storage storage = new LocalStorage()) {
      for (FileInfo file : storage.list(folder.toString())) {
        if (!file.name().startsWith(".") && !file.name().startsWith("_")) {
          try (InputFile input = storage.open(file.path())) {
            audit.read(input, file.name());
          }
        }
      }
    }
    return audit;
  }

  long rows() {
    return rows;
  }

  long lost() {
    return (long) Orders.TOTAL - seen.get(0, Orders.TOTAL).cardinality();
  }

  long doubled() {
    return rows - seen.cardinality();
  }

  @Override
  public void malformed(String position, String record, String message) {
    throw new SegueException(position + ": " + message);
  }

  @Override
  public void unknownField(String name, String position) {
    malformed(position, "", "the output has a column `" + name + "` that the input has not");
  }

  private void read(InputFile input, String name) throws IOException {
    ParquetFile file = ParquetFile.read(input, name);
    Projection ids = new Projection(Orders.SCHEMA, Set.of(0), false);
    for (int group = 0; group < file.rowGroups(); group++) {
      file.read(input, group, 0, file.rows(group), ids, this::count, this);
    }
  }

  private void count(Batch batch) {
    long[] ids = ((LongVector) batch.column(0)).values();
    for (int row = 0; row < batch.size(); row++) {
      seen.set(Math.toIntExact(ids[row]));
    }
    rows += batch.size();
  }
}
