package dev.segue.operators.aggregate.merge;

import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Grouping;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.operators.aggregate.partial.DistinctValueReader;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.Messages;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Merges partial groups into the state. Each value that a distinct count has seen is an entry of
 * its own.
 */
public final class GroupOperator extends AggregateOperator {
  private final OpenGroups groups;
  private final DistinctValueReader values;
  private final StateKey stateKey = new StateKey();
  private final ByteReader key = new ByteReader(new byte[0]);
  private final ByteReader partial = new ByteReader(new byte[0]);

  public GroupOperator(
      Grouping grouping, Measures measures, OutputMode mode, @Nullable StateConversion conversion) {
    super(grouping, measures, conversion);
    groups = new OpenGroups(measures, mode, output, chunks);
    values = new DistinctValueReader(measures.distinctCounts().size());
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) {
    KeyValueStore state = context.state(GroupKeys.TABLE);
    Messages messages = new Messages(rows);
    for (int message = 0; message < messages.size(); message++) {
      ByteReader in = messages.bytes(message);
      while (in.hasMore()) {
        int length = in.readVarInt();
        key.reset(in.array(), in.skip(length), length);
        long expiry = in.readLong();
        int partialLength = in.readVarInt();
        partial.reset(in.array(), in.skip(partialLength), partialLength);
        int id = groups.merge(key, expiry, partial, state);
        for (values.open(key, in); values.next(); ) {
          if (state.add(stateKey.wrap(values.key()), expiry)) {
            groups.count(id, values.count(), 1);
          }
        }
      }
    }
  }

  @Override
  public void onWatermark(OperatorContext context) throws IOException {
    groups.endKeyGroup(context);
  }

  @Override
  public void showState(OperatorContext context) throws IOException {
    groups.show(context);
  }
}
