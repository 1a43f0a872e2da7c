package dev.segue.operators.changes;

import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.Combiner;
import dev.segue.spi.step.Messages;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.Outbox;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * Drops the rows that are older than their key's newest, without moving any. Each row sends its key
 * and its version to the key's group, which keeps only the greatest version. A message is a run of:
 * hash, row, key and version, the last two with their lengths.
 */
record Versions(List<Integer> key, SortOrder order) {
  static final String TABLE = "versions";

  Combiner newCombiner(Marking marking, Outbox outbox) {
    return new Sender(marking, outbox);
  }

  Operator newOperator() {
    return new Newest();
  }

  private final class Sender implements Combiner {
    private final Marking marking;
    private final Outbox outbox;
    private final ByteWriter version = new ByteWriter(64);
    private int keptRows;

    Sender(Marking marking, Outbox outbox) {
      this.marking = marking;
      this.outbox = outbox;
    }

    @Override
    public void check(Batch rows) {
      order.evaluate(rows);
      marking.mark(rows);
    }

    @Override
    public void add(Batch rows) throws IOException {
      Vector[] values = order.evaluate(rows);
      BytesVector keys = Columns.encodeKeys(rows, key);
      outbox.keep(marking.mark(rows));
      for (int row = 0; row < rows.size(); row++) {
        version.resize(0);
        order.writeKey(values, row, version);
        int hash = KeyHash.of(keys.data(), keys.start(row), keys.length(row));
        ByteWriter message = outbox.to(hash);
        message.writeInt(hash);
        message.writeInt(keptRows + row);
        message.writeSized(keys.data(), keys.start(row), keys.length(row));
        message.writeSized(version.array(), 0, version.size());
      }
      keptRows = Math.addExact(keptRows, rows.size());
    }
  }

  private static final class Newest extends Operator {
    private final StateKey key = new StateKey();
    private final ByteWriter version = new ByteWriter(64);

    @Override
    public void process(int input, Batch rows, OperatorContext context) {
      Messages messages = new Messages(rows);
      for (int message = 0; message < messages.size(); message++) {
        receive(messages.bytes(message), messages.sender(message), context);
      }
    }

    private void receive(ByteReader in, int sender, OperatorContext context) {
      KeyValueStore state = context.state(TABLE);
      while (in.hasMore()) {
        int hash = in.readInt();
        int row = in.readInt();
        int keyLength = in.readVarInt();
        ByteReader stored = state.get(key.wrap(in.array(), in.skip(keyLength), keyLength, hash));
        int length = in.readVarInt();
        int start = in.skip(length);
        int order =
            stored == null
                ? 1
                : Arrays.compareUnsigned(
                    in.array(),
                    start,
                    start + length,
                    stored.array(),
                    stored.position(),
                    stored.position() + stored.remaining());
        if (order < 0) {
          context.drop(sender, row);
        } else if (order > 0) {
          version.resize(0);
          version.write(in.array(), start, length);
          state.put(key, version, KeyValueStore.NEVER);
        }
      }
    }
  }
}
