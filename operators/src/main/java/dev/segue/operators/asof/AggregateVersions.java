package dev.segue.operators.asof;

import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.operators.aggregate.group.GroupResults;
import dev.segue.operators.ordering.KeyedRows;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Gives a group's row after each of its rows, as if every row were a batch of its own. */
final class AggregateVersions extends Operator {
  static final String GROUPS = "groups";

  private final StructType keyColumns;
  private final Aggregation aggregation;
  private final StateKey key = new StateKey();
  private final ByteWriter value = new ByteWriter(64);

  AggregateVersions(StructType keyColumns, Aggregation aggregation) {
    this.keyColumns = keyColumns;
    this.aggregation = aggregation;
  }

  /** Works in rounds, each of which adds the next row of every group that has one. */
  @Override
  public void process(int input, Batch rows, OperatorContext context) throws IOException {
    BytesVector keys = (BytesVector) rows.column(rows.columns().size() - 1);
    KeyTable numbers = new KeyTable(rows.size());
    KeyedRows groups = new KeyedRows(KeyedRows.number(keys, numbers), rows.size(), numbers.size());
    int[] order = largestFirst(groups);
    KeyValueStore state = context.state(GROUPS);
    Accumulators accumulators = aggregation.newAccumulators();
    int[] firsts = rowsAt(0, groups, order, order.length);
    for (int slot = 0; slot < order.length; slot++) {
      ByteReader stored = state.get(key.wrap(keys, firsts[slot]));
      if (stored != null) {
        accumulators.merge(slot, stored);
      }
    }
    Batch keyValues = valuesOf(numbers, order);
    for (int round = 0, count = order.length; count > 0; round++) {
      int[] slots = Vectors.range(0, count);
      accumulators.add(rows.select(rowsAt(round, groups, order, count), count), slots, count);
      GroupResults.emit(
          accumulators, keyValues.select(slots, count), keyColumns, context, failed -> {});
      while (count > 0 && sizeOf(groups, order[count - 1]) == round + 1) {
        count--;
      }
    }
    for (int slot = 0; slot < order.length; slot++) {
      value.resize(0);
      accumulators.write(slot, value);
      state.put(key.wrap(keys, firsts[slot]), value, KeyValueStore.NEVER);
    }
  }

  private Batch valuesOf(KeyTable keys, int[] order) {
    StructBuilder values = new StructBuilder(keyColumns, order.length);
    ByteReader bytes = new ByteReader(new byte[0]);
    for (int group : order) {
      bytes.reset(keys.data(), keys.start(group), keys.length(group));
      ValueCodec.readRow(bytes, values);
    }
    return values.buildBatch();
  }

  /** In this order, the groups of any round are the first ones. */
  private static int[] largestFirst(KeyedRows groups) {
    return IntStream.range(0, groups.keyCount())
        .boxed()
        .sorted(Comparator.comparingInt(group -> -sizeOf(groups, group)))
        .mapToInt(Integer::intValue)
        .toArray();
  }

  private static int sizeOf(KeyedRows groups, int group) {
    return groups.start(group + 1) - groups.start(group);
  }

  private static int[] rowsAt(int round, KeyedRows groups, int[] order, int count) {
    int[] rows = new int[count];
    Arrays.setAll(rows, slot -> groups.rows()[groups.start(order[slot]) + round]);
    return rows;
  }

  /** Runs before the exchange, where a row whose arguments fail can be set aside. */
  static final class Check extends Operator {
    private final Accumulators accumulators;

    Check(Aggregation aggregation) {
      accumulators = aggregation.newAccumulators();
    }

    @Override
    public void process(int input, Batch rows, OperatorContext context) throws IOException {
      accumulators.check(rows);
      context.emit(rows);
    }
  }
}
