package dev.segue.sources.file.split;

import dev.segue.sources.file.listing.SourceFile;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/** Cuts one format's files into splits. An instance serves one source, on the coordinator. */
public interface SplitPlanner {
  /**
   * A split of small files ends at about this many rows, so that a batch has work for all threads.
   */
  long PACKED_ROWS = 64 * 1024;

  /** Or at this many files, since each costs as much as many rows. */
  int PACKED_FILES = 128;

  /** The union of the columns that the files store. */
  SourceColumns columnsOf(Storage storage, List<SourceFile> files) throws IOException;

  /**
   * Splits that read on from the first waiting file, without a hole, and give {@link SplitResult}s.
   */
  List<Split> plan(Storage storage, ReadSpec spec, List<SourceFile> files, Budget budget)
      throws IOException;

  /** Whether a survey would have to read some files, though one batch takes them all. */
  default boolean outrunsSurvey(
      Storage storage, ReadSpec spec, List<SourceFile> files, Budget budget) throws IOException {
    return false;
  }

  /** Learns from a split how much a file of a given length holds. */
  default void observe(SplitResult result) {}

  /** The format and its options of parsing, which a survey's findings depend on. */
  String describeParsing();

  /**
   * What each file's statistics say of a timestamp column.
   *
   * @param coarsestRows the most rows that one statistic may stand for
   */
  default Optional<EventTimeFloors> floorsOf(
      Storage storage, SourceFile file, String column, long coarsestRows) throws IOException {
    return Optional.empty();
  }

  /** Reads files for a survey, in any process. */
  Scanner scanner();

  /** Reads a file from its bookmark to its end. */
  interface Scanner extends Serializable {
    /** Whether the files' columns are found by their names, and not by their order. */
    boolean matchesByName();

    /**
     * Gives batches of at most some records. It reports a bad record before the batch that it falls
     * in.
     */
    void scan(
        Worker worker, SourceFile file, FileColumns columns, int batchRecords, BatchConsumer out)
        throws IOException;
  }
}
