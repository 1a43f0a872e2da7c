package dev.segue.operators.aggregate.partial;

import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.step.Outbox;
import java.util.Arrays;

/**
 * Joins a task's rows into sessions before the exchange. A row joins the latest of its key's
 * sessions if their windows touch.
 */
final class PartialSessions {
  /** By key, its latest session plus one. */
  private int[] latest = new int[64];

  private int[] keys = new int[64];
  private long[] starts = new long[64];
  private long[] ends = new long[64];
  private int size;

  int size() {
    return size;
  }

  /** Replaces the number of each row's key with that of its session. */
  void assign(int[] numbers, long[] rowStarts, long[] rowEnds) {
    for (int row = 0; row < numbers.length; row++) {
      int key = numbers[row];
      int session = key < latest.length ? latest[key] - 1 : -1;
      if (session >= 0 && rowStarts[row] <= ends[session] && rowEnds[row] >= starts[session]) {
        starts[session] = Math.min(starts[session], rowStarts[row]);
        ends[session] = Math.max(ends[session], rowEnds[row]);
        numbers[row] = session;
      } else {
        numbers[row] = open(key, rowStarts[row], rowEnds[row]);
      }
    }
  }

  /** Writes a session's key and expiry, and returns the message that they went to. */
  ByteWriter beginMessage(int session, KeyTable keyBytes, Outbox outbox) {
    int start = keyBytes.start(keys[session]);
    int length = keyBytes.length(keys[session]);
    ByteWriter message = outbox.to(KeyHash.of(keyBytes.data(), start, length));
    message.writeVarLong(GroupKeys.WINDOW_END + length);
    GroupKeys.beginWindow(message, starts[session], ends[session]);
    message.write(keyBytes.data(), start, length);
    message.writeLong(ends[session]);
    return message;
  }

  void clear() {
    Arrays.fill(latest, 0);
    size = 0;
  }

  private int open(int key, long start, long end) {
    if (key >= latest.length) {
      latest = Arrays.copyOf(latest, 2 * key);
    }
    if (size == keys.length) {
      keys = Arrays.copyOf(keys, 2 * size);
      starts = Arrays.copyOf(starts, 2 * size);
      ends = Arrays.copyOf(ends, 2 * size);
    }
    keys[size] = key;
    starts[size] = start;
    ends[size] = end;
    latest[key] = ++size;
    return size - 1;
  }
}
