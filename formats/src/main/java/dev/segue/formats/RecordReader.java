package dev.segue.formats;

import dev.segue.spi.connector.SpareThreads;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one file's records in order. It may be kept open from one micro-batch to the next. */
public interface RecordReader extends Closeable {
  /**
   * Reads at least one record and at most the given number, bad ones included, so a batch may have
   * no rows. Large records end a batch early. Its origin's lane is the file's name.
   *
   * @return null at the end of the file
   */
  @Nullable Batch next(int mostRecords, ReadProblems problems) throws IOException;

  /** Offers it threads to parse on. What it gives does not depend on them. */
  default void useThreads(SpareThreads spare) {}

  /** Whether no record is left. It looks ahead, but does not move the cursor. */
  boolean atEnd() throws IOException;

  /**
   * Whether, {@link #atEnd}, it has left the unfinished end of a file that may grow, such as a last
   * line with no line end.
   */
  boolean isHoldingBack();

  /** Whether, just after opening, the record before the cursor still ends there. */
  boolean isBetweenRecords() throws IOException;

  /** The place after the last record read. */
  Cursor cursor();

  /**
   * A checksum of the records that this reader has read, continued from an earlier one's. Reading
   * the same records gives the same value however they are split over calls and readers.
   *
   * @param before the value at the cursor that this reader was opened with; 0 at the start
   */
  long fingerprint(long before);
}
