package dev.segue.operators.aggregate.retraction;

import dev.segue.expressions.aggregate.StoredAggregate;
import dev.segue.operators.aggregate.group.Records;
import dev.segue.operators.aggregate.group.ValueConversion;
import dev.segue.operators.aggregate.group.ValueLayout;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;

/**
 * Rewrites a key group's entries for a job whose aggregates over changes have changed, in the first
 * batch after the change.
 */
public final class RetractionConversion {
  /**
   * A distinct count is one number, and any other tally's result two runs of bytes with their
   * lengths.
   */
  private static final ValueConversion.Form COUNT =
      new ValueConversion.Form(ByteReader::readVarLong, () -> new byte[1]);

  private static final ValueConversion.Form FIRST =
      new ValueConversion.Form(
          in -> {
            in.skip(in.readVarInt());
            in.skip(in.readVarInt());
          },
          () -> new byte[2]);

  private final ValueConversion values;
  private final int tallies;
  private final StateKey stateKey = new StateKey();
  private final ByteWriter converted = new ByteWriter(64);
  private final ByteReader key = new ByteReader(new byte[0]);
  private final ByteReader value = new ByteReader(new byte[0]);

  public RetractionConversion(ValueLayout from, RetractableMeasures measures) {
    values = new ValueConversion(from, measures.layout(), RetractionConversion::formOf);
    tallies = measures.tallies().size();
  }

  void convert(KeyValueStore groups, KeyValueStore tallied) {
    Records entries = Records.of(groups);
    for (int entry : entries.sorted()) {
      entries.view(entry, key, value);
      converted.resize(0);
      converted.writeVarLong(value.readVarLong());
      values.convert(value, converted);
      groups.put(stateKey.wrap(key), converted, KeyValueStore.NEVER);
    }
    renumber(tallied);
  }

  /**
   * Tallies may have changed places, so none gets its values before all have lost their old ones.
   */
  private void renumber(KeyValueStore tallied) {
    Records entries = Records.of(tallied);
    int[] order = entries.sorted();
    for (int entry : order) {
      entries.view(entry, key, value);
      stateKey.wrap(key);
      int source = key.readVarInt() - 1;
      if (!values.comesFrom(source, source)) {
        tallied.delete(stateKey);
      }
    }
    ByteWriter copy = new ByteWriter(64);
    for (int entry : order) {
      entries.view(entry, key, value);
      int source = key.readVarInt() - 1;
      for (int tally = 0; tally < tallies; tally++) {
        if (tally != source && values.comesFrom(tally, source)) {
          converted.resize(0);
          converted.writeVarLong(tally + 1L);
          converted.write(key.array(), key.position(), key.remaining());
          copy.resize(0);
          copy.write(value.array(), value.position(), value.remaining());
          tallied.put(stateKey.wrap(converted), copy, KeyValueStore.NEVER);
        }
      }
    }
  }

  private static ValueConversion.Form formOf(String aggregate) {
    if (!aggregate.endsWith(RetractableMeasures.TALLIED)) {
      return ValueConversion.Form.of(StoredAggregate.of(aggregate).signed());
    }
    return aggregate.startsWith("count(") ? COUNT : FIRST;
  }
}
