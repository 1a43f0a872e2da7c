package dev.segue.operators.aggregate.partial;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.operators.aggregate.group.Arrival;
import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Grouping;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.step.Outbox;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.KeyRepeats;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One task's groups before the exchange. They are sent, and forgotten, whenever they outgrow the
 * processor's cache.
 *
 * <p>A group's message is its key, its expiry and its accumulators, the first and last with their
 * lengths. Its {@link DistinctValues} follow.
 */
final class PartialGroups {
  private static final int MOST_GROUPS = 1 << 16;

  /** Where nearly every row is a group of its own, a large table only costs cache misses. */
  private static final int MOST_GROUPS_IF_SCATTERED = 1 << 11;

  private static final int MOST_KEY_BYTES = 4 << 20;

  /** Bounds the accumulators that grow with their rows. */
  private static final int MOST_ROWS = 1 << 20;

  /** Bounds those that keep large values. */
  private static final long MOST_ROW_BYTES = Runtime.getRuntime().maxMemory() / 16;

  private final Grouping grouping;
  private final Measures measures;
  private final Outbox outbox;
  private final List<Kernel> keyKernels;
  private final @Nullable Arrival arrival;
  private final DistinctValues distinctValues;
  private final @Nullable PartialSessions sessions;
  private final ByteWriter encoded = new ByteWriter(1024);
  private final ByteWriter scratch = new ByteWriter(64);
  private final KeyRepeats repeats = new KeyRepeats();

  /** With {@link #sessions}, these are the keys that those belong to. */
  private KeyTable groups = new KeyTable(64);

  private int mostGroups = MOST_GROUPS;
  private Accumulators accumulators;
  private long[] expiries = new long[64];

  private int rowCount;
  private long rowBytes;

  PartialGroups(Grouping grouping, Measures measures, StepContext context, Outbox outbox) {
    ExpressionCompiler compiler = ExpressionCompiler.over(context);
    arrival = measures.needsArrival() ? new Arrival(context.input(), outbox) : null;
    this.grouping = grouping;
    this.measures = measures;
    this.outbox = outbox;
    keyKernels = grouping.plainKeys().stream().map(compiler::compile).toList();
    distinctValues = new DistinctValues(measures.distinctCounts(), compiler);
    sessions = measures.joinsSessionsEarly() ? new PartialSessions() : null;
    accumulators = measures.newAccumulators();
  }

  /** Adds rows, each with its window, if there are windows, and with its group's expiry. */
  void add(Batch rows, long[] starts, long[] ends, long[] rowExpiries) {
    int[] groupOfRow = findGroups(rows, starts, ends, rowExpiries);
    if (sessions != null) {
      sessions.assign(groupOfRow, starts, ends);
    }
    accumulators.add(withArrival(rows), groupOfRow, groupCount());
    distinctValues.add(rows, groupOfRow);
    rowCount += rows.size();
    rowBytes += rows.estimateBytes();
    if (groupCount() >= mostGroups
        || groups.keyBytes() + distinctValues.bytes() >= MOST_KEY_BYTES
        || rowCount >= MOST_ROWS
        || rowBytes >= MOST_ROW_BYTES) {
      boolean isScattered = groupCount() >= MOST_GROUPS && groupCount() > rowCount - rowCount / 8;
      send();
      if (isScattered) {
        mostGroups = MOST_GROUPS_IF_SCATTERED;
        groups = new KeyTable(Batch.ROWS);
      }
      groups.clear();
      accumulators = measures.newAccumulators();
      rowCount = 0;
      rowBytes = 0;
    }
  }

  /** Throws if a key or an argument cannot be computed for one of some rows. */
  void check(Batch rows) {
    keyKernels.forEach(key -> key.evaluate(rows));
    accumulators.check(withArrival(rows));
    distinctValues.check(rows);
  }

  /**
   * Sends what is left. As in SQL, an aggregate with no keys has its one group even over no rows.
   */
  void finish() {
    if (grouping.keys().size() == 0) {
      encoded.resize(0);
      GroupKeys.begin(encoded);
      findGroup(0, encoded.size(), KeyValueStore.NEVER);
    }
    send();
  }

  private Batch withArrival(Batch rows) {
    return arrival == null ? rows : arrival.stamp(rows);
  }

  private int groupCount() {
    return sessions == null ? groups.size() : sessions.size();
  }

  /**
   * Each row's number in {@link #groups}. A key that repeats is mostly encoded and looked up only
   * once.
   */
  private int[] findGroups(Batch rows, long[] starts, long[] ends, long[] rowExpiries) {
    List<Vector> key = new ArrayList<>();
    keyKernels.forEach(kernel -> key.add(kernel.evaluate(rows)));
    boolean hasWindow = grouping.windowing() != null && sessions == null;
    if (hasWindow) {
      key.add(new LongVector(Primitive.BIGINT, rows.size(), starts, null));
      key.add(new LongVector(Primitive.BIGINT, rows.size(), ends, null));
    }
    KeyRepeats.Found found = repeats.find(key, rows.size());
    int[] offsets = encodeKeys(found, hasWindow);
    int[] numbers = new int[found.size()];
    for (int index = 0; index < numbers.length; index++) {
      numbers[index] =
          findGroup(offsets[index], offsets[index + 1], rowExpiries[found.rowOf(index)]);
    }
    return found.spread(numbers);
  }

  /** Writes all the keys before any is hashed, and returns where each starts. */
  private int[] encodeKeys(KeyRepeats.Found found, boolean hasWindow) {
    int width = keyKernels.size();
    Vector[] keys = found.keys().subList(0, width).toArray(Vector[]::new);
    long[] starts = hasWindow ? ((LongVector) found.keys().get(width)).values() : null;
    long[] ends = hasWindow ? ((LongVector) found.keys().get(width + 1)).values() : null;
    int[] offsets = new int[found.size() + 1];
    encoded.resize(0);
    for (int row = 0; row < found.size(); row++) {
      if (starts != null && ends != null) {
        GroupKeys.beginWindow(encoded, starts[row], ends[row]);
      } else if (sessions == null) {
        GroupKeys.begin(encoded);
      }
      ValueCodec.writeKey(keys, row, encoded);
      offsets[row + 1] = encoded.size();
    }
    return offsets;
  }

  /** The number of the group with an encoded key. */
  private int findGroup(int start, int end, long expiry) {
    int length = end - start;
    int group =
        groups.add(encoded.array(), start, length, KeyHash.of(encoded.array(), start, length));
    if (group == expiries.length) {
      expiries = Arrays.copyOf(expiries, 2 * group);
    }
    expiries[group] = expiry;
    return group;
  }

  /** Writes a group's key and expiry, and returns the message that they went to. */
  private ByteWriter beginMessage(int group) {
    // All of a key's sessions or slices must meet, so their windows are left out of the hash.
    int unhashed = grouping.hasSessions() || grouping.slices() != null ? GroupKeys.WINDOW_END : 0;
    int start = groups.start(group);
    int length = groups.length(group);
    ByteWriter message = outbox.to(KeyHash.of(groups.data(), start + unhashed, length - unhashed));
    message.writeSized(groups.data(), start, length);
    message.writeLong(expiries[group]);
    return message;
  }

  private void send() {
    distinctValues.sortByGroup(groupCount());
    for (int group = 0; group < groupCount(); group++) {
      ByteWriter message =
          sessions == null ? beginMessage(group) : sessions.beginMessage(group, groups, outbox);
      scratch.resize(0);
      accumulators.write(group, scratch);
      message.writeSized(scratch.array(), 0, scratch.size());
      distinctValues.write(group, message);
    }
    distinctValues.clear();
    if (sessions != null) {
      sessions.clear();
    }
  }
}
