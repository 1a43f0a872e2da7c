package dev.segue.connectors.jdbc.replication;

import dev.segue.spi.option.Property;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where a query is in a table's log.
 *
 * @param lsn the transactions that commit before this have been read
 * @param partial how many messages have been read of the one that commits there
 * @param ranges the snapshot's batches in the order of their keys, until the log has been read past
 *     them all
 * @param isOriginals whether the slot is still that of the query which this one was forked from
 */
record LogPosition(
    String slot,
    TableIdentity table,
    long lsn,
    long partial,
    List<Range> ranges,
    @Property(value = "", orElse = "false") boolean isOriginals) {
  /**
   * Some keys that were read under one snapshot.
   *
   * @param through the last of them; empty for the last range
   * @param snapshot as {@link Visibility} parses it
   * @param before every transaction that it sees commits before this
   */
  record Range(List<String> through, String snapshot, long before) {}

  LogPosition at(long next, long messages) {
    boolean isPastRanges =
        !ranges.isEmpty()
            && ranges.get(ranges.size() - 1).through.isEmpty()
            && next >= ranges.get(ranges.size() - 1).before;
    return new LogPosition(
        slot, table, next, messages, isPastRanges ? List.of() : ranges, isOriginals);
  }

  LogPosition plus(Range range) {
    return new LogPosition(
        slot,
        table,
        lsn,
        partial,
        Stream.concat(ranges.stream(), Stream.of(range)).toList(),
        isOriginals);
  }

  LogPosition forked() {
    return new LogPosition(slot, table, lsn, partial, ranges, true);
  }

  LogPosition inOwnSlot(String own) {
    return new LogPosition(own, table, lsn, partial, ranges, false);
  }
}
