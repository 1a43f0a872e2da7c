package dev.segue.operators.ordering;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.step.EventTimeFilter;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.RowRange;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds one key group's rows until the watermark reaches them, and releases them in event-time
 * order. Rows of one time keep their read order.
 *
 * <p>Make one for each key group and batch. {@link #add} the batch's rows, take those that are due
 * with {@link #next}, and then call {@link #store}.
 *
 * <p>An entry of its table is a block: rows of one batch in time order, with an array for each
 * column. Its key is its first time and its batch, and it expires at that time. So a batch reads
 * only the blocks that are due.
 */
public final class EventTimeBuffer {
  /**
   * Blocks double from this size, so a row is rewritten only a few times as the watermark creeps
   * up.
   */
  private static final int FIRST_BLOCK_ROWS = 32;

  /** About how many stored rows are on the heap at once. */
  private static final int ROWS_A_LOAD = 1 << 16;

  private final StructType columns;
  private final int timeColumn;
  private final KeyValueStore table;
  private final LongConsumer counter;
  private final long batchId;
  private final long watermark;
  private final List<RowRange> added = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();
  private final ByteWriter key = new ByteWriter(2 * Long.BYTES);
  private final StateKey stateKey = new StateKey();

  /** The blocks that start by this time are among the runs. */
  private long loadedThrough;

  /** Rows of one batch in time order, of which the first few have been released. */
  private static final class Run {
    private final long batchId;
    private final Batch rows;
    private final long[] times;
    private int next;

    Run(long batchId, Batch rows, long[] times) {
      this.batchId = batchId;
      this.rows = rows;
      this.times = times;
    }

    RowRange takeThrough(long time) {
      int from = next;
      while (next < rows.size() && times[next] <= time) {
        next++;
      }
      return new RowRange(rows, from, next);
    }
  }

  /**
   * Opens the current key group's buffer.
   *
   * @param table the name of a {@link #table}
   * @param timeColumn a timestamp, or a window whose end counts. It is never null, which an {@link
   *     dev.segue.spi.step.EventTimeFilter} ensures
   */
  public EventTimeBuffer(
      String table, StructType columns, int timeColumn, OperatorContext context) {
    this.columns = columns;
    this.timeColumn = timeColumn;
    this.table = context.state(table);
    counter = rows -> context.countRows(table, rows);
    batchId = context.batchId();
    long closing = context.watermarks().closing();
    watermark = closing == KeyValueStore.FINISH ? Long.MAX_VALUE : closing;
    loadedThrough = context.watermarks().late();
  }

  /** The columns that a {@link dev.segue.spi.step.Distribution.ByKey} input's batches have. */
  public static StructType withKey(StructType visible) {
    return visible.plus(List.of(new Field(TableView.PACKED_KEY, Primitive.BINARY)));
  }

  /** A table for rows with these columns, of which one packs a key. */
  public static StateTable table(String name, StructType columns, StructType key) {
    return new StateTable(
        name,
        StructType.of(
            new Field("_first", Primitive.TIMESTAMP), new Field("_batch", Primitive.BIGINT)),
        new StructType(
            columns.fields().stream()
                .map(field -> new Field(field.name(), new ArrayType(field.type())))
                .toList()),
        List.of(0, 1),
        TableView.of(
                TableView.Form.BLOCKS,
                "row waits for its turn",
                "rows wait for their turn",
                "is released")
            .hiding(TableView.PACKED_KEY)
            .unpacking(key));
  }

  /** Takes rows, in read order. */
  public void add(Batch rows) {
    added.add(RowRange.of(rows));
    counter.accept(rows.size());
  }

  /** The next rows that the watermark has reached; null if there are no more. */
  public @Nullable Batch next() {
    return next(watermark);
  }

  /**
   * The next rows that both the watermark and a time have reached; null if there are no more. A
   * batch may be of any size, and holds all the rows of its times.
   */
  public @Nullable Batch next(long time) {
    sortAdded();
    long through = Math.min(time, watermark);
    Batch rows = take(Math.min(through, loadedThrough));
    while (rows == null && loadedThrough < through) {
      load();
      rows = take(Math.min(through, loadedThrough));
    }
    if (rows != null) {
      counter.accept(-rows.size());
    }
    return rows;
  }

  /** The event times of rows with this buffer's columns. */
  public long[] timesOf(Batch rows) {
    return EventTimeFilter.timesOf(rows.column(timeColumn)).values();
  }

  /** Keeps the rows that are not due for later batches, once all the others have been taken. */
  public void store() {
    sortAdded();
    ByteWriter value = new ByteWriter(0);
    for (Run run : runs) {
      for (int size = FIRST_BLOCK_ROWS;
          run.next < run.rows.size();
          size = Math.min(2 * size, Batch.ROWS)) {
        long first = run.times[run.next];
        value.resize(0);
        write(run.takeThrough(run.times[Math.min(run.next + size, run.rows.size()) - 1]), value);
        table.put(keyOf(first, run.batchId), value, Math.min(first, KeyValueStore.FINISH));
      }
    }
    runs.clear();
  }

  private void sortAdded() {
    if (!added.isEmpty()) {
      Batch rows = inTimeOrder(RowRange.concatenate(columns, added));
      runs.add(new Run(batchId, rows, timesOf(rows)));
      added.clear();
    }
  }

  private @Nullable Batch take(long through) {
    List<RowRange> due = new ArrayList<>();
    for (Run run : runs) {
      if (run.times[run.next] <= through) {
        due.add(run.takeThrough(through));
      }
    }
    runs.removeIf(run -> run.next == run.rows.size());
    return due.isEmpty() ? null : inTimeOrder(RowRange.concatenate(columns, due));
  }

  private Batch inTimeOrder(Batch rows) {
    long[] times = timesOf(rows);
    for (int row = 1; row < rows.size(); row++) {
      if (times[row] < times[row - 1]) {
        RowOrder byTime = (first, second) -> Long.compare(times[first], times[second]);
        return rows.select(byTime.sorted(rows.size()), rows.size());
      }
    }
    return rows;
  }

  /** Reads the next due blocks. They stay in the table, from which the batch's end evicts them. */
  private void load() {
    Loader loader = new Loader();
    table.scan(keyOf(loadedThrough + 1, Long.MIN_VALUE), 0, loader);
    loadedThrough = loader.through;
    loader.byBatch.forEach(
        (id, builder) -> {
          Batch rows = builder.buildBatch();
          runs.add(new Run(id, rows, timesOf(rows)));
        });
    runs.sort(Comparator.comparingLong(run -> run.batchId));
  }

  private final class Loader implements KeyValueStore.Scanner {
    private final Map<Long, StructBuilder> byBatch = new HashMap<>();
    private long through = watermark;
    private int rowCount;

    @Override
    public boolean visit(ByteReader blockKey, ByteReader block) {
      long first = blockKey.readSortable();
      if (first > through) {
        return false;
      }
      StructBuilder rows =
          byBatch.computeIfAbsent(
              blockKey.readSortable(), id -> new StructBuilder(columns, FIRST_BLOCK_ROWS));
      rowCount += read(block, rows);
      if (rowCount >= ROWS_A_LOAD) {
        through = first;
      }
      return true;
    }
  }

  private static void write(RowRange block, ByteWriter out) {
    for (Vector column : block.rows().columns()) {
      out.writeVarLong(block.size() + 1L);
      for (int row = block.from(); row < block.to(); row++) {
        ValueCodec.write(column, row, out);
      }
    }
  }

  private int read(ByteReader block, StructBuilder rows) {
    int size = 0;
    for (int column = 0; column < columns.size(); column++) {
      VectorBuilder values = rows.field(column);
      size = block.readVarInt() - 1;
      for (int row = 0; row < size; row++) {
        ValueCodec.read(block, values);
      }
    }
    for (int row = 0; row < size; row++) {
      rows.endRow();
    }
    return size;
  }

  private StateKey keyOf(long firstTime, long batch) {
    key.resize(0);
    key.writeSortable(firstTime);
    key.writeSortable(batch);
    return stateKey.wrap(key);
  }
}
