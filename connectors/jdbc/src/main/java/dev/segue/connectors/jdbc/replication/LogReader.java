package dev.segue.connectors.jdbc.replication;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a slot's transactions in the order of their commits, a batch at a time. */
final class LogReader {
  private final LogStream stream;
  private final ChangeDecoder decoder;
  private final SnapshotFilter filter;
  private final Limits limits;
  private final LogPosition start;
  private long lsn;
  private @Nullable Transaction open;

  /** How many changes of the open transaction have been read. */
  private long messages;

  /** What ends a batch. Only a transaction that is itself over the engine's limits is split. */
  record Limits(long userRows, long rows, long bytes) {}

  private record Transaction(long commit, int id) {}

  LogReader(
      LogStream stream,
      ChangeDecoder decoder,
      SnapshotFilter filter,
      Limits limits,
      LogPosition start) {
    this.stream = stream;
    this.decoder = decoder;
    this.filter = filter;
    this.limits = limits;
    this.start = start;
    lsn = start.lsn();
  }

  /** A position moved to what has been read. */
  LogPosition move(LogPosition position) {
    return position.at(
        lsn, Math.max(open == null ? 0 : messages, lsn == start.lsn() ? start.partial() : 0));
  }

  /**
   * Reads until the batch is full or the log has been read to an end, but no transaction that a
   * snapshot does not see.
   *
   * @param mayPassEnd whether to take the later transactions that have arrived too
   */
  List<RowChange> read(long end, boolean mayPassEnd, Visibility snapshot) {
    while (decoder.size() < Math.min(limits.userRows, limits.rows)
        && decoder.bytes() < limits.bytes) {
      Transaction transaction = open != null ? open : begin(end);
      if (transaction == null
          || (transaction.commit >= end && !mayPassEnd)
          || !snapshot.sees(transaction.id)
          || !readRest(transaction)) {
        break;
      }
    }
    return decoder.take();
  }

  /** The next transaction; null if there is none before the end. */
  private @Nullable Transaction begin(long end) {
    while (true) {
      ByteBuffer message = stream.poll();
      if (message == null) {
        lsn = Math.max(lsn, stream.received());
        if (lsn >= end) {
          return null;
        }
        stream.await();
      } else if (message.get() == 'B') {
        lsn = message.getLong();
        message.getLong(); // The time of the commit.
        messages = 0;
        open = new Transaction(lsn, message.getInt());
        return open;
      }
    }
  }

  /** Returns whether it came to the commit. */
  private boolean readRest(Transaction transaction) {
    long readBefore =
        filter.sawWhole(transaction.id, transaction.commit)
            ? Long.MAX_VALUE
            : transaction.commit == start.lsn() ? start.partial() : 0;
    long mostRows = decoder.size() + limits.rows;
    long mostBytes = decoder.bytes() + limits.bytes;
    while (decoder.size() < mostRows && decoder.bytes() < mostBytes) {
      ByteBuffer message = stream.poll();
      if (message == null) {
        stream.await();
        continue;
      }
      byte kind = message.get();
      if (kind == 'C') {
        // The commit's end follows its flags and its start.
        lsn = message.getLong(message.position() + 1 + Long.BYTES);
        open = null;
        return true;
      } else if (kind == 'R') {
        decoder.describe(message);
      } else if ("IUDT".indexOf(kind) >= 0 && ++messages > readBefore) {
        decoder.accept(kind, message, transaction.id);
      }
    }
    return false;
  }
}
