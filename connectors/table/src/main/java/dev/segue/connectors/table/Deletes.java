package dev.segue.connectors.table;

import dev.segue.spi.connector.Worker;
import java.io.IOException;
import java.io.Serializable;
import org.roaringbitmap.RoaringBitmap;

/** Some of what deletes rows of a data file. It is read by the task that reads those rows. */
public interface Deletes extends Serializable {
  /**
   * The positions, from 0, of the deleted rows. Those outside a range may be left out. The caller
   * does not change the result.
   */
  RoaringBitmap positions(Worker worker, DataFile file, long fromRow, long toRow)
      throws IOException;
}
