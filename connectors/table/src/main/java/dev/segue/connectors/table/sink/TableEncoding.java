package dev.segue.connectors.table.sink;

import dev.segue.connectors.table.TableColumn;
import dev.segue.formats.Compression;
import dev.segue.sinks.spool.Merger;
import dev.segue.sinks.spool.Spool;
import dev.segue.sinks.spool.SpoolReader;
import java.util.List;

/** Makes the rows that waited for {@code publishEvery} a table's data files. */
record TableEncoding(List<TableColumn> columns, Compression compression) implements Spool.Encoding {
  @Override
  public Merger.Format formatFor(long lastBatch, int task) {
    return new DataFileFormat(columns, compression, lastBatch, task);
  }

  @Override
  public SpoolReader.Receiver before(SpoolReader.Receiver merger) {
    return new ChangedKeys.LastPuts(merger);
  }

  /**
   * Which put of a key is its last depends on all the changed keys, so only one task holds them.
   */
  @Override
  public boolean needsOneTask(String partition) {
    return partition.equals(ChangedKeys.PARTITION);
  }
}
