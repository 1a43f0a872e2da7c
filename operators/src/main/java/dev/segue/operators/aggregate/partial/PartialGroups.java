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
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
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
  private KeyTable groups = new KeyTable(64);
  private int mostGroups = MOST_GROUPS;
  private Accumulators accumulators;
  private long[] expiries = new long[64];
  private int[] groupOfRow = {};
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
    int[] offsets = encodeKeys(rows, starts, ends);
    if (groupOfRow.length < rows.size()) {
      groupOfRow = new int[rows.size()];
    }
    if (sessions == null) {
      findGroups(rows.size(), offsets, rowExpiries);
    } else {
      for (int row = 0; row < rows.size(); row++) {
        int group =
            sessions.extend(
                encoded.array(), offsets[row], offsets[row + 1], starts[row], ends[row]);
        groupOfRow[row] =
            group >= 0
                ? group
                : sessions.open(
                    findGroup(offsets[row], offsets[row + 1], rowExpiries[row]),
                    starts[row],
                    ends[row]);
      }
    }
    accumulators.add(withArrival(rows), groupOfRow, groups.size());
    distinctValues.add(rows, groupOfRow);
    rowCount += rows.size();
    rowBytes += rows.estimateBytes();
    if (groups.size() >= mostGroups
        || groups.keyBytes() + distinctValues.bytes() >= MOST_KEY_BYTES
        || rowCount >= MOST_ROWS
        || rowBytes >= MOST_ROW_BYTES) {
      send();
      if (groups.size() >= MOST_GROUPS && groups.size() > rowCount - rowCount / 8) {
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

  /** Writes all the keys before any is hashed, and returns where each starts. */
  private int[] encodeKeys(Batch rows, long[] starts, long[] ends) {
    Vector[] keys = new Vector[keyKernels.size()];
    Arrays.setAll(keys, key -> keyKernels.get(key).evaluate(rows));
    boolean hasWindow = grouping.windowing() != null;
    int[] offsets = new int[rows.size() + 1];
    encoded.resize(0);
    for (int row = 0; row < rows.size(); row++) {
      if (hasWindow) {
        GroupKeys.beginWindow(encoded, starts[row], ends[row]);
      } else {
        GroupKeys.begin(encoded);
      }
      ValueCodec.writeKey(keys, row, encoded);
      offsets[row + 1] = encoded.size();
    }
    return offsets;
  }

  private void findGroups(int count, int[] offsets, long[] rowExpiries) {
    for (int row = 0; row < count; row++) {
      groupOfRow[row] = findGroup(offsets[row], offsets[row + 1], rowExpiries[row]);
    }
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

  private void send() {
    // All of a key's sessions or slices must meet, so their windows are left out of the hash.
    int unhashed = grouping.hasSessions() || grouping.slices() != null ? GroupKeys.WINDOW_END : 0;
    distinctValues.sortByGroup(groups.size());
    for (int group = 0; group < groups.size(); group++) {
      int start = groups.start(group);
      int length = groups.length(group);
      ByteWriter message =
          outbox.to(KeyHash.of(groups.data(), start + unhashed, length - unhashed));
      if (sessions == null) {
        message.writeSized(groups.data(), start, length);
      } else {
        message.writeVarLong(length);
        sessions.writeWindow(group, message);
        message.write(groups.data(), start + unhashed, length - unhashed);
      }
      message.writeLong(expiries[group]);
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
