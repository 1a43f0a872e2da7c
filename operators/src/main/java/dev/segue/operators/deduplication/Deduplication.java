package dev.segue.operators.deduplication;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.Combiner;
import dev.segue.spi.step.EventTimeFilter;
import dev.segue.spi.step.Messages;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.Outbox;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.EncodedKeys;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Slices;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Deduplicates without moving rows. Each row sends its key to the key's group, and the group
 * answers with the rows to drop. A message is a run of: hash, row, expiry, the key's length, the
 * key.
 *
 * @param time the event-time column, or -1
 * @param filter sets late rows aside, if there is an event time
 * @param lifetimeMicros how long after its event time a key expires, if it does
 */
record Deduplication(
    List<Integer> keys, int time, @Nullable EventTimeFilter filter, OptionalLong lifetimeMicros) {
  static final String TABLE = "keys";

  private static final int ROW = 4;
  private static final int EXPIRY = 8;
  private static final int LENGTH = 16;
  private static final int KEY = 20;

  Combiner newCombiner(Outbox outbox) {
    return new KeySender(outbox);
  }

  Operator newOperator() {
    return new FirstKeys();
  }

  private static final class FirstKeys extends Operator {
    private final StateKey key = new StateKey();

    @Override
    public void process(int input, Batch rows, OperatorContext context) {
      Messages messages = new Messages(rows);
      for (int message = 0; message < messages.size(); message++) {
        receive(messages.bytes(message), messages.sender(message), context);
      }
    }

    private void receive(ByteReader message, int sender, OperatorContext context) {
      KeyValueStore seen = context.state(TABLE);
      byte[] bytes = message.array();
      int position = message.position();
      int end = position + message.remaining();
      while (position < end) {
        int length = LittleEndian.readInt(bytes, position + LENGTH);
        key.wrap(bytes, position + KEY, length, LittleEndian.readInt(bytes, position));
        if (!seen.add(key, LittleEndian.readLong(bytes, position + EXPIRY))) {
          context.drop(sender, LittleEndian.readInt(bytes, position + ROW));
        }
        position += KEY + length;
      }
    }
  }

  private final class KeySender implements Combiner {
    private final Outbox outbox;
    private final EncodedKeys encoded = new EncodedKeys();
    private int keptRows;

    KeySender(Outbox outbox) {
      this.outbox = outbox;
    }

    @Override
    public void add(Batch given) throws IOException {
      Batch rows = filter == null ? given : filter.inTime(given, outbox);
      outbox.keep(rows);
      encoded.encode(keys.stream().map(rows::column).toList(), rows.size(), 0);
      int[] hashes = encoded.hash();
      Slices slices = encoded.slices();
      LongVector times =
          lifetimeMicros.isPresent() ? EventTimeFilter.timesOf(rows.column(time)) : null;
      long lifetime = lifetimeMicros.orElse(0);
      for (int row : outbox.byGroup(hashes, rows.size())) {
        long micros =
            times == null || times.isNull(row) ? KeyValueStore.NEVER : times.values()[row];
        post(
            slices,
            row,
            hashes[row],
            micros < KeyValueStore.NEVER - lifetime ? micros + lifetime : KeyValueStore.NEVER);
      }
      keptRows = Math.addExact(keptRows, rows.size());
    }

    private void post(Slices slices, int row, int hash, long expiry) {
      int length = slices.lengths()[row];
      ByteWriter message = outbox.to(hash);
      byte[] bytes = message.reserve(KEY + length);
      int start = message.size();
      LittleEndian.writeInt(bytes, start, hash);
      LittleEndian.writeInt(bytes, start + ROW, keptRows + row);
      LittleEndian.writeLong(bytes, start + EXPIRY, expiry);
      LittleEndian.writeInt(bytes, start + LENGTH, length);
      System.arraycopy(slices.data(), slices.starts()[row], bytes, start + KEY, length);
      message.resize(start + KEY + length);
    }
  }
}
