package dev.segue.connectors.iceberg.read;

import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.Deletes;
import dev.segue.connectors.table.DeletionVectors;
import dev.segue.spi.connector.Worker;
import java.io.IOException;
import org.roaringbitmap.RoaringBitmap;

/** The deleted positions of one data file, in a Puffin file. */
record DeletionVector(String path, long offset, long length) implements Deletes {
  @Override
  public RoaringBitmap positions(Worker worker, DataFile file, long fromRow, long toRow)
      throws IOException {
    return DeletionVectors.read(worker.storage(), path, offset, length);
  }
}
