package dev.segue.connectors.table.source;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;

/** What a source has yet to do, numbered by turns, and the position before it. */
final class ReadQueue {
  private final Map<Long, Pending> waiting = new HashMap<>();
  private TablePosition position;
  private long firstTurn;
  private long endTurn;
  private long rowsReadOfFirst;
  private long waitingBytes;

  ReadQueue(TablePosition position) {
    this.position = position;
  }

  void add(Pending next) {
    waiting.put(endTurn++, next);
    if (next instanceof Pending.Read read) {
      waitingBytes += read.file().bytes() - read.bytesBefore(read.fromRow());
    }
  }

  TablePosition position() {
    return position;
  }

  long firstTurn() {
    return firstTurn;
  }

  long endTurn() {
    return endTurn;
  }

  Pending at(long turn) {
    return requireNonNull(waiting.get(turn));
  }

  /** How many rows of the first file have been read. */
  long nextRow() {
    return waiting.get(firstTurn) instanceof Pending.Read read
        ? Math.max(read.fromRow(), rowsReadOfFirst)
        : 0;
  }

  /** More than zero unless it is empty. */
  long waitingBytes() {
    return waiting.isEmpty() ? 0 : Math.max(1, waitingBytes);
  }

  /** Moves to a row of a later turn's file. */
  void advance(long turn, long row) {
    while (firstTurn < turn) {
      Pending done = at(firstTurn);
      if (done instanceof Pending.Read read) {
        readTo(read, read.file().rows());
      } else if (done instanceof Pending.Move move) {
        position = position.movedTo(move);
      }
      waiting.remove(firstTurn++);
      rowsReadOfFirst = 0;
    }
    if (row > nextRow()) {
      readTo((Pending.Read) at(turn), row);
    }
  }

  private void readTo(Pending.Read read, long row) {
    long from = nextRow();
    position = position.after(read, from, row);
    waitingBytes -= read.bytesBefore(row) - read.bytesBefore(from);
    rowsReadOfFirst = row;
  }
}
