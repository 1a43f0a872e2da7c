package dev.segue.operators.aggregate.merge;

import dev.segue.expressions.aggregate.StoredAggregate;
import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Grouping;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.operators.aggregate.group.Records;
import dev.segue.operators.aggregate.group.ValueConversion;
import dev.segue.operators.aggregate.group.ValueLayout;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;

/**
 * Rewrites a key group's entries for a job whose aggregates have changed, in the first batch after
 * the change.
 */
public final class StateConversion {

  private final Grouping grouping;
  private final ValueConversion values;
  private final int storedCounts;
  private final int distinctCounts;

  private final StateKey stateKey = new StateKey();
  private final ByteWriter converted = new ByteWriter(64);

  public StateConversion(ValueLayout from, Measures measures, Grouping grouping) {
    this.grouping = grouping;
    distinctCounts = measures.distinctCounts().size();
    storedCounts = (int) from.parts().stream().filter(part -> isNumber(part.aggregate())).count();
    values = new ValueConversion(from, measures.layout(), this::formOf);
  }

  /** Converts the distinct counts with which a value starts. */
  public void convertCounts(ByteReader value, ByteWriter out) {
    values.convertFirst(storedCounts, distinctCounts, value, out);
  }

  /** Converts what follows those: accumulators, or a chain of them. */
  public void convertAccumulators(ByteReader value, ByteWriter out) {
    ValueChunks.rewrite(
        value,
        out,
        (piece, target) -> values.convertAfter(storedCounts, distinctCounts, piece, target));
  }

  void convert(KeyValueStore state) {
    Records entries = Records.of(state);
    ByteReader key = new ByteReader(new byte[0]);
    ByteReader value = new ByteReader(new byte[0]);
    // Sorted, so that the new entries' order does not depend on the store.
    int[] order = entries.sorted();
    for (int entry : order) {
      entries.view(entry, key, value);
      if (ValueChunks.isMarked(key)) {
        converted.resize(0);
        convertAccumulators(value, converted);
        state.put(stateKey.wrap(key), converted, KeyValueStore.NEVER);
      } else if (grouping.hasSessions()) {
        convertSessions(key, value, state);
      } else if (GroupKeys.isGroup(key.array(), key.position())) {
        converted.resize(0);
        convertCounts(value, converted);
        convertAccumulators(value, converted);
        state.put(stateKey.wrap(key), converted, GroupKeys.expiryOf(key, grouping));
      } else {
        stateKey.wrap(key);
        int count = key.readVarInt() - 1;
        if (!values.comesFrom(count, count)) {
          state.delete(stateKey);
        }
      }
    }
    // Counts may have changed places, so none gets its values before all have lost their old ones.
    for (int entry : order) {
      entries.view(entry, key, value);
      if (distinctCounts > 0
          && !GroupKeys.isGroup(key.array(), key.position())
          && !ValueChunks.isMarked(key)) {
        moveDistinctValue(key, value, state);
      }
    }
  }

  /** Outside sessions, a value holds only the number of a distinct count's values. */
  private boolean isNumber(String aggregate) {
    return !grouping.hasSessions() && aggregate.startsWith("count(distinct ");
  }

  private ValueConversion.Form formOf(String aggregate) {
    return ValueConversion.Form.of(
        StoredAggregate.of(isNumber(aggregate) ? "count(*): count" : aggregate));
  }

  private void convertSessions(ByteReader key, ByteReader sessions, KeyValueStore state) {
    ByteWriter value = new ByteWriter(64);
    converted.resize(0);
    while (sessions.hasMore()) {
      converted.write(sessions.array(), sessions.skip(2 * Long.BYTES), 2 * Long.BYTES);
      int length = sessions.readVarInt();
      value.resize(0);
      convertAccumulators(new ByteReader(sessions.array(), sessions.skip(length), length), value);
      converted.writeSized(value.array(), 0, value.size());
    }
    long firstEnd = LittleEndian.readLong(converted.array(), Long.BYTES);
    state.put(stateKey.wrap(key), converted, grouping.closes() ? firstEnd : KeyValueStore.NEVER);
  }

  private void moveDistinctValue(ByteReader key, ByteReader value, KeyValueStore state) {
    int source = key.readVarInt() - 1;
    for (int count = 0; count < distinctCounts; count++) {
      if (values.comesFrom(count, source) && count != source) {
        converted.resize(0);
        converted.writeVarLong(count + 1L);
        converted.write(key.array(), key.position(), key.remaining());
        ByteReader group = new ByteReader(key.array(), key.position(), key.remaining());
        group.readVarInt();
        ByteWriter copy = new ByteWriter(value.remaining());
        copy.write(value.copyRemaining());
        state.put(stateKey.wrap(converted), copy, GroupKeys.expiryOf(group, grouping));
      }
    }
  }
}
