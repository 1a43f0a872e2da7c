package dev.segue.operators.over;

import dev.segue.operators.ordering.KeyedRows;
import dev.segue.operators.ordering.RowOrder;
import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vector;

/**
 * Released rows, sorted by partition and then in the window's order. A row's number here is its
 * place.
 */
final class Partitions {
  private final KeyedRows sorted;
  private final KeyTable keys;
  private final Batch rows;
  private final long[] times;
  private final int[] peersEnds;

  /**
   * Sorts rows that are in time order.
   *
   * @param rest orders the rows of one time
   * @param ties orders peers
   */
  Partitions(Batch released, BytesVector rowKeys, long[] rowTimes, SortOrder rest, SortOrder ties) {
    int size = released.size();
    keys = new KeyTable(size);
    sorted = new KeyedRows(KeyedRows.number(rowKeys, keys), size, keys.size());
    Vector[] restValues = rest.evaluate(released);
    Vector[] tieValues = ties.evaluate(released);
    RowOrder order =
        (row, other) ->
            rowTimes[row] == rowTimes[other]
                ? rest.compare(restValues, row, restValues, other)
                : Long.compare(rowTimes[row], rowTimes[other]);
    if (restValues.length + tieValues.length > 0) {
      sorted.sort(
          (row, other) -> {
            int first = order.compare(row, other);
            return first != 0 ? first : ties.compare(tieValues, row, tieValues, other);
          });
    }
    int[] sources = sorted.rows();
    rows = released.select(sources, size);
    times = new long[size];
    peersEnds = new int[size];
    for (int key = 0; key < count(); key++) {
      int end = start(key + 1);
      for (int place = end - 1; place >= start(key); place--) {
        times[place] = rowTimes[sources[place]];
        boolean hasPeerNext =
            place + 1 < end && order.compare(sources[place], sources[place + 1]) == 0;
        peersEnds[place] = hasPeerNext ? peersEnds[place + 1] : place + 1;
      }
    }
  }

  int count() {
    return sorted.keyCount();
  }

  /** The partitions' keys, by their numbers. */
  KeyTable keys() {
    return keys;
  }

  /** Where a partition starts, and so where the one before it ends. */
  int start(int partition) {
    return sorted.start(partition);
  }

  Batch rows() {
    return rows;
  }

  long time(int place) {
    return times[place];
  }

  /** The place after the last of a row's peers. */
  int peersEnd(int place) {
    return peersEnds[place];
  }

  /** The place of each row as it was released. */
  int[] places() {
    int[] places = new int[rows.size()];
    for (int place = 0; place < places.length; place++) {
      places[sorted.rows()[place]] = place;
    }
    return places;
  }
}
