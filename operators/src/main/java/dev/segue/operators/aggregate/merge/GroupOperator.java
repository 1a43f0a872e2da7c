package dev.segue.operators.aggregate.merge;

import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Grouping;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.operators.aggregate.partial.DistinctValueReader;
import dev.segue.operators.aggregate.partial.PartialGroupReader;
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
  private static final int LEAST_PARTS_JUDGED = 256;

  private final OpenGroups groups;
  private final Measures measures;
  private final boolean mayScatter;
  private final DistinctValueReader values;
  private final StateKey stateKey = new StateKey();
  private final PartialGroupReader group = new PartialGroupReader();

  private @Nullable ScatteredGroups scattered;
  private int parts;

  public GroupOperator(
      Grouping grouping, Measures measures, OutputMode mode, @Nullable StateConversion conversion) {
    super(grouping, measures, conversion);
    groups = new OpenGroups(measures, mode, output, chunks);
    // Under `update` each group is given once, so its parts must be gathered.
    mayScatter =
        mode != OutputMode.UPDATE && !measures.grows() && measures.distinctCounts().isEmpty();
    this.measures = measures;
    values = new DistinctValueReader(measures.distinctCounts().size());
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) {
    Messages messages = new Messages(rows);
    for (int message = 0; message < messages.size(); message++) {
      if (scattered == null) {
        gather(messages.bytes(message), context.state(GroupKeys.TABLE));
      } else {
        scattered.merge(messages.bytes(message), context);
      }
    }
  }

  private void gather(ByteReader message, KeyValueStore state) {
    while (message.hasMore()) {
      group.read(message);
      parts++;
      int id = groups.merge(group.key(), group.expiry(), group.accumulators(), state);
      for (values.open(group.key(), message); values.next(); ) {
        if (state.add(stateKey.wrap(values.key()), group.expiry())) {
          groups.count(id, values.count(), 1);
        }
      }
    }
  }

  @Override
  public void onWatermark(OperatorContext context) throws IOException {
    // Key groups are alike, so one tells how to treat the task's others.
    if (mayScatter && parts >= LEAST_PARTS_JUDGED && groups.size() > parts - parts / 3) {
      scattered = new ScatteredGroups(measures, chunks);
    }
    parts = 0;
    groups.endKeyGroup(context);
  }

  @Override
  public void showState(OperatorContext context) throws IOException {
    groups.show(context);
  }
}
