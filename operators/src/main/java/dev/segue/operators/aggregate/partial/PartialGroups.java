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
import dev.segue.spi.vector.EncodedKeys;
import dev.segue.spi.vector.KeyRepeats;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Slices;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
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

  /** There, so many batches go straight on before the table is tried again. */
  private static final int BATCHES_UNTRIED = 63;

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

  /** If not, the window is left out, since all of a key's sessions or slices must meet. */
  private final boolean routesByWholeKey;

  private final EncodedKeys encoded = new EncodedKeys();
  private final KeyRepeats repeats = new KeyRepeats();

  /** With {@link #sessions}, these are the keys that those belong to. */
  private KeyTable groups = new KeyTable(64);

  private int mostGroups = MOST_GROUPS;
  private Accumulators accumulators;
  private long[] expiries = new long[64];

  private int[] hashes = new int[64];
  private int untried;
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
    routesByWholeKey = !grouping.hasSessions() && grouping.slices() == null;
    accumulators = measures.newAccumulators();
  }

  /** Adds rows, each with its window, if there are windows, and with its group's expiry. */
  void add(Batch rows, long[] starts, long[] ends, long[] rowExpiries) {
    KeyRepeats.Found found = encodeKeys(rows, starts, ends);
    if (untried > 0 && groups.size() == 0 && rows.size() >= MOST_GROUPS_IF_SCATTERED) {
      untried--;
      pass(rows, found, rowExpiries);
      return;
    }
    int[] groupOfRow = found.spread(findGroups(found, rowExpiries));
    if (sessions != null) {
      sessions.assign(groupOfRow, starts, ends);
    }
    accumulate(rows, groupOfRow, groupCount());
    rowCount += rows.size();
    rowBytes += rows.estimateBytes();
    if (groupCount() >= mostGroups
        || groups.keyBytes() + distinctValues.bytes() >= MOST_KEY_BYTES
        || rowCount >= MOST_ROWS
        || rowBytes >= MOST_ROW_BYTES) {
      boolean isScattered = groupCount() >= mostGroups && groupCount() > rowCount - rowCount / 8;
      send();
      if (isScattered) {
        mostGroups = MOST_GROUPS_IF_SCATTERED;
        untried = sessions == null ? BATCHES_UNTRIED : 0;
        groups = new KeyTable(Batch.ROWS);
      }
      reset();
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
      long[] noWindows = {};
      findGroups(
          encodeKeys(new Batch(List.of(), 1), noWindows, noWindows),
          new long[] {KeyValueStore.NEVER});
    }
    send();
  }

  private Batch withArrival(Batch rows) {
    return arrival == null ? rows : arrival.stamp(rows);
  }

  private int groupCount() {
    return sessions == null ? groups.size() : sessions.size();
  }

  /** Puts the rows' keys into {@link #encoded}. A key that repeats is mostly there only once. */
  private KeyRepeats.Found encodeKeys(Batch rows, long[] starts, long[] ends) {
    List<Vector> key = new ArrayList<>();
    keyKernels.forEach(kernel -> key.add(kernel.evaluate(rows)));
    int width = key.size();
    boolean hasWindow = grouping.windowing() != null && sessions == null;
    if (hasWindow) {
      key.add(new LongVector(Primitive.BIGINT, rows.size(), starts, null));
      key.add(new LongVector(Primitive.BIGINT, rows.size(), ends, null));
    }
    KeyRepeats.Found found = repeats.find(key, rows.size());
    List<Vector> columns = found.keys();
    encoded.encode(
        columns.subList(0, width),
        found.size(),
        hasWindow ? GroupKeys.WINDOW_END : sessions == null ? 1 : 0);
    if (hasWindow) {
      GroupKeys.beginWindows(
          encoded.slices(),
          ((LongVector) columns.get(width)).values(),
          ((LongVector) columns.get(width + 1)).values());
    } else if (sessions == null) {
      GroupKeys.beginAll(encoded.slices());
    }
    return found;
  }

  /** Each encoded key's number in {@link #groups}. */
  private int[] findGroups(KeyRepeats.Found found, long[] rowExpiries) {
    Slices keys = encoded.slices();
    int[] keyHashes = encoded.hash();
    int[] numbers = new int[keys.count()];
    groups.addAll(keys.data(), keys.starts(), keys.lengths(), keyHashes, keys.count(), numbers);
    if (groups.size() > expiries.length) {
      expiries = Arrays.copyOf(expiries, 2 * groups.size());
      hashes = Arrays.copyOf(hashes, expiries.length);
    }
    for (int key = 0; key < numbers.length; key++) {
      expiries[numbers[key]] = rowExpiries[found.rowOf(key)];
      hashes[numbers[key]] = keyHashes[key];
    }
    return numbers;
  }

  private void accumulate(Batch rows, int[] groupOfRow, int groupCount) {
    accumulators.add(withArrival(rows), groupOfRow, groupCount);
    distinctValues.add(rows, groupOfRow);
  }

  /** Sends each encoded key as a group of its own. */
  private void pass(Batch rows, KeyRepeats.Found found, long[] rowExpiries) {
    Slices keys = encoded.slices();
    int[] routes = routesOf(keys);
    accumulate(rows, found.spread(Vectors.range(0, keys.count())), keys.count());
    distinctValues.sortByGroup(keys.count());
    for (int key : outbox.byGroup(routes, keys.count())) {
      ByteWriter message = outbox.to(routes[key]);
      message.writeSized(keys.data(), keys.starts()[key], keys.lengths()[key]);
      message.writeLong(rowExpiries[found.rowOf(key)]);
      endMessage(key, message);
    }
    reset();
  }

  private void send() {
    distinctValues.sortByGroup(groupCount());
    for (int group = 0; group < groupCount(); group++) {
      ByteWriter message;
      if (sessions == null) {
        int start = groups.start(group);
        int length = groups.length(group);
        message =
            outbox.to(
                routesByWholeKey ? hashes[group] : hashAfterWindow(groups.data(), start, length));
        message.writeSized(groups.data(), start, length);
        message.writeLong(expiries[group]);
      } else {
        message = sessions.beginMessage(group, groups, outbox);
      }
      endMessage(group, message);
    }
  }

  /** The hashes that choose the encoded keys' key groups. */
  private int[] routesOf(Slices keys) {
    if (routesByWholeKey) {
      return encoded.hash();
    }
    int[] routes = new int[keys.count()];
    Arrays.setAll(
        routes, key -> hashAfterWindow(keys.data(), keys.starts()[key], keys.lengths()[key]));
    return routes;
  }

  private static int hashAfterWindow(byte[] key, int start, int length) {
    return KeyHash.of(key, start + GroupKeys.WINDOW_END, length - GroupKeys.WINDOW_END);
  }

  private void endMessage(int group, ByteWriter message) {
    int start = message.beginSized();
    accumulators.write(group, message);
    message.endSized(start);
    distinctValues.write(group, message);
  }

  private void reset() {
    if (groups.size() > 0) {
      groups.clear();
    }
    if (sessions != null) {
      sessions.clear();
    }
    distinctValues.clear();
    accumulators = measures.newAccumulators();
    rowCount = 0;
    rowBytes = 0;
  }
}
