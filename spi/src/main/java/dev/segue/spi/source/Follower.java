package dev.segue.spi.source;

import dev.segue.spi.connector.ConnectorContext;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/**
 * A source of partitioned records that can be searched for the end of the history before it. The
 * engine does the search, and gives the result to the source as {@link SourceContext#historyEnd}.
 */
public interface Follower {
  /** How the source's start depends on the search. */
  enum Start {
    /** Each partition starts at the first record that the history lacks. */
    AFTER_HISTORY,
    /** It starts at a cut from an export, or at the first record lacking if that is earlier. */
    CUT,
    /** It starts at its first record, whatever the search finds. */
    EARLIEST
  }

  Start start();

  /** The columns that identify a record; empty for the default. */
  List<String> matchBy();

  /** Whether {@link #describe} reads an option that comes from an export. */
  boolean waitsForExports();

  /** Looks at the partitions as they are now. It keeps no connection. */
  Log describe(ConnectorContext context) throws IOException;

  /** The source's partitions at one moment. */
  interface Log {
    /** Differs if the options now point at other partitions. */
    String identity();

    List<Extent> partitions();

    /**
     * A split that reads some ranges of a partition, which are in order. They lie either all before
     * its extent's {@code end}, or all after it. The split returns the offsets of malformed
     * records, as a list.
     */
    Split read(String partition, List<Range> ranges, Projection projection);
  }

  /**
   * The offsets that a partition holds.
   *
   * @param name the lane of its rows' origins
   * @param id changes when the partition is deleted and made again
   * @param end where committed records end
   * @param pendingEnd where all records end, those behind an open transaction too
   */
  record Extent(String name, String id, long first, long end, long pendingEnd) {}

  /** The offsets from one up to another. */
  record Range(long from, long to) implements Serializable {
    public long length() {
      return to - from;
    }
  }
}
