package dev.segue.operators.aggregate.merge;

import dev.segue.expressions.aggregate.StoredAggregate;
import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Grouping;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.operators.aggregate.group.ValueLayout;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import java.util.ArrayList;
import java.util.List;

/**
 * Rewrites a key group's entries for a job whose aggregates have changed, in the first batch after
 * the change.
 */
public final class StateConversion {
  private static final int ADDED = -1;

  private final Grouping grouping;
  private final List<StoredAggregate> stored = new ArrayList<>();
  private final int storedGeneration;
  private final boolean keepsGeneration;
  private final int distinctCounts;

  /** For each aggregate, its place in a stored value, or {@link #ADDED}. */
  private final int[] sources;

  private final List<byte[]> emptyStates = new ArrayList<>();
  private final StateKey stateKey = new StateKey();
  private final ByteWriter converted = new ByteWriter(64);

  public StateConversion(ValueLayout from, Measures measures, Grouping grouping) {
    ValueLayout to = measures.layout();
    this.grouping = grouping;
    storedGeneration = from.generation();
    keepsGeneration = to.generation() > 0;
    distinctCounts = measures.distinctCounts().size();
    from.parts().forEach(part -> stored.add(inValue(part)));
    sources = new int[to.parts().size()];
    for (int place = 0; place < sources.length; place++) {
      ValueLayout.Part part = to.parts().get(place);
      List<Integer> places = from.placesOf(part.aggregate());
      int rank = to.placesOf(part.aggregate()).indexOf(place);
      sources[place] = places.isEmpty() ? ADDED : places.get(Math.min(rank, places.size() - 1));
      emptyStates.add(inValue(part).empty());
    }
  }

  void convert(KeyValueStore state) {
    Records entries = new Records();
    state.forEach(
        (key, value) ->
            entries.add(
                key.array(),
                key.position(),
                key.remaining(),
                value.array(),
                value.position(),
                value.remaining()));
    ByteReader key = new ByteReader(new byte[0]);
    ByteReader value = new ByteReader(new byte[0]);
    // Sorted, so that the new entries' order owes nothing to the store.
    int[] order = entries.sorted();
    for (int entry : order) {
      entries.view(entry, key, value);
      if (grouping.hasSessions()) {
        convertSessions(key, value, state);
      } else if (GroupKeys.isGroup(key.array(), key.position())) {
        converted.resize(0);
        convertValue(value, converted);
        state.put(stateKey.wrap(key), converted, GroupKeys.expiryOf(key, grouping));
      } else {
        stateKey.wrap(key);
        int count = key.readVarInt() - 1;
        if (count >= distinctCounts || sources[count] != count) {
          state.delete(stateKey);
        }
      }
    }
    // Counts may have changed places, so none gets its values before all have lost their old ones.
    for (int entry : order) {
      entries.view(entry, key, value);
      if (distinctCounts > 0 && !GroupKeys.isGroup(key.array(), key.position())) {
        moveDistinctValue(key, state);
      }
    }
  }

  /** Outside sessions, a value holds only the number of a distinct count's values. */
  private StoredAggregate inValue(ValueLayout.Part part) {
    boolean isNumber = !grouping.hasSessions() && part.aggregate().startsWith("count(distinct ");
    return StoredAggregate.of(isNumber ? "count(*): count" : part.aggregate());
  }

  private void convertValue(ByteReader value, ByteWriter out) {
    int[] bounds = new int[stored.size() + 1];
    bounds[0] = value.position();
    for (int place = 0; place < stored.size(); place++) {
      stored.get(place).skip(value);
      bounds[place + 1] = value.position();
    }
    for (int place = 0; place < sources.length; place++) {
      int source = sources[place];
      if (source == ADDED) {
        out.write(emptyStates.get(place));
      } else {
        out.write(value.array(), bounds[source], bounds[source + 1] - bounds[source]);
      }
    }
    if (keepsGeneration) {
      // The number of a generation whose aggregates were all removed is used again.
      out.writeVarLong(storedGeneration == 0 ? 0 : Math.min(storedGeneration, value.readVarLong()));
    }
  }

  private void convertSessions(ByteReader key, ByteReader sessions, KeyValueStore state) {
    ByteWriter value = new ByteWriter(64);
    converted.resize(0);
    while (sessions.hasMore()) {
      converted.write(sessions.array(), sessions.skip(2 * Long.BYTES), 2 * Long.BYTES);
      int length = sessions.readVarInt();
      value.resize(0);
      convertValue(new ByteReader(sessions.array(), sessions.skip(length), length), value);
      converted.writeSized(value.array(), 0, value.size());
    }
    long firstEnd = LittleEndian.readLong(converted.array(), Long.BYTES);
    state.put(stateKey.wrap(key), converted, grouping.closes() ? firstEnd : KeyValueStore.NEVER);
  }

  private void moveDistinctValue(ByteReader key, KeyValueStore state) {
    int source = key.readVarInt() - 1;
    for (int count = 0; count < distinctCounts; count++) {
      if (sources[count] == source && count != source) {
        converted.resize(0);
        converted.writeVarLong(count + 1L);
        converted.write(key.array(), key.position(), key.remaining());
        ByteReader group = new ByteReader(key.array(), key.position(), key.remaining());
        group.readVarInt();
        state.add(stateKey.wrap(converted), GroupKeys.expiryOf(group, grouping));
      }
    }
  }
}
