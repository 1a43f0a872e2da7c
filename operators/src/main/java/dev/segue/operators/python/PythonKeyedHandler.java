package dev.segue.operators.python;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import dev.segue.operators.keyed.KeyGroup;
import dev.segue.operators.keyed.KeyedHandler;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.option.Node;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.state.Timers;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.Rejection;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends a keyed operator's calls to Python many at a time. The worker gets a key's store and due
 * timers with its first call, keeps them until {@link #sync}, and then answers with what has
 * changed. {@code keyed.py} is the other side.
 */
final class PythonKeyedHandler implements KeyedHandler {
  private static final String STORE = "store";

  /** An entry of a store has its place in the dict, and its value as the worker spells it. */
  private static final StructType ENTRY_KEY = StructType.of(new Field("_entry", Primitive.STRING));

  private static final StructType ENTRY_VALUE =
      StructType.of(new Field("position", Primitive.BIGINT), new Field("value", Primitive.STRING));
  private static final StructType ENTRY = ENTRY_KEY.plus(ENTRY_VALUE.fields());

  private final WorkerPool pool;
  private final PythonWorker worker;
  private final Columns columns;
  private final IdentityHashMap<StateKey, Integer> numbers = new IdentityHashMap<>();
  private final List<StateKey> keys = new ArrayList<>();
  private final ByteWriter entryKey = new ByteWriter(64);
  private final ByteWriter entryValue = new ByteWriter(64);
  private LongStream.Builder calls = LongStream.builder();
  private int[] rows = new int[Batch.ROWS];
  private int rowCount;
  private @Nullable Batch source;
  private int keysSent;
  private @Nullable KeyGroup group;
  private @Nullable OperatorContext context;

  /**
   * The columns of a step.
   *
   * @param timer the type of its event-time timers
   */
  record Columns(StructType input, StructType keys, StructType output, DataType timer) {}

  /** The worker knows these by their order. */
  private enum Call {
    ROW,
    TIMERS,
    CLOCK_TIMER,
    FORGET
  }

  PythonKeyedHandler(WorkerPool pool, Node.Entries properties, Columns columns) {
    this.pool = pool;
    this.columns = columns;
    worker = pool.borrow();
    try {
      worker.create(properties, columns.input(), columns.output());
      worker.call(
          "key_by",
          json -> {
            WireValues.writeType("key", columns.keys(), json);
            WireValues.writeType("timer", columns.timer(), json);
            json.writeNumberField("most_stalled", MOST_STALLED_TIMERS);
            json.writeStringField("endless", ENDLESS_TIMERS);
          });
    } catch (RuntimeException e) {
      pool.giveBack(worker);
      throw e;
    }
  }

  static StateTable table(StructType keys) {
    return new StateTable(STORE, keys.plus(ENTRY_KEY.fields()), ENTRY_VALUE)
        .shownAs(TableView.ENTRIES.hiding("position"));
  }

  @Override
  public void register(Variables variables) {
    worker.register(variables.values());
  }

  @Override
  public void begin(KeyGroup next, OperatorContext nextContext) {
    group = next;
    context = nextContext;
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public void processRow(StateKey key, Batch batch, int row) throws IOException {
    if (rowCount == rows.length || (rowCount > 0 && batch != source)) {
      send(false);
    }
    source = batch;
    rows[rowCount] = row;
    add(Call.ROW, key, rowCount++);
  }

  @Override
  public void fireTimers(StateKey key, long before) {
    add(Call.TIMERS, key, before);
  }

  @Override
  public void fireClockTimer(StateKey key, long time) {
    add(Call.CLOCK_TIMER, key, time);
  }

  @Override
  public void forget(StateKey key) {
    add(Call.FORGET, key, 0);
  }

  @Override
  public void sync() throws IOException {
    if (!keys.isEmpty()) {
      send(true);
      numbers.clear();
      keys.clear();
      keysSent = 0;
    }
  }

  @Override
  public void close() {
    pool.giveBack(worker);
  }

  private void add(Call call, StateKey key, long argument) {
    if (numbers.putIfAbsent(key, keys.size()) == null) {
      keys.add(key);
    }
    calls.add(call.ordinal()).add(requireNonNull(numbers.get(key))).add(argument);
  }

  private void send(boolean isLast) throws IOException {
    Batch sent =
        source == null ? Batch.of(columns.input(), List.of()) : source.select(rows, rowCount);
    long[] numbered = calls.build().toArray();
    worker.send(
        "call_keys",
        json -> {
          json.writeNumberField("watermark", group().watermark());
          json.writeNumberField("now", group().now());
          json.writeBooleanField("finishes", group().finishes());
          json.writeBooleanField("last", isLast);
          json.writeBooleanField("keeps_failed", requireNonNull(context).keepsFailedRows());
          writeNewKeys(json);
          WireValues.writeRows(sent, columns.input(), json);
          json.writeFieldName("calls");
          json.writeArray(numbered, 0, numbered.length);
        });
    calls = LongStream.builder();
    rows = new int[Batch.ROWS];
    rowCount = 0;
    source = null;
    Map<Integer, String> failures = new TreeMap<>();
    PythonWorker.Answers answers = json -> readChanges(json, failures);
    for (PythonWorker.Results results = worker.next(columns.output(), answers);
        results != null;
        results = worker.next(columns.output(), answers)) {
      requireNonNull(context).emit(results.rows());
    }
    for (Map.Entry<Integer, String> failure : failures.entrySet()) {
      requireNonNull(context)
          .reject(
              Rejection.FAILED,
              columns.input(),
              sent.select(new int[] {failure.getKey()}, 1),
              failure.getValue());
    }
  }

  /** Each is its values, its store's entries, and its due timers, which the worker takes over. */
  private void writeNewKeys(JsonGenerator json) throws IOException {
    StructBuilder values = new StructBuilder(columns.keys(), 1);
    StructBuilder entries = new StructBuilder(ENTRY, 1);
    json.writeArrayFieldStart("keys");
    for (StateKey key : keys.subList(keysSent, keys.size())) {
      ValueCodec.readRow(key.reader(), values);
      store()
          .scan(
              key,
              key.length(),
              (name, value) -> {
                name.skip(key.length());
                ValueCodec.read(name, entries.field(0));
                ValueCodec.read(value, entries.field(1));
                ValueCodec.read(value, entries.field(2));
                entries.endRow();
                return true;
              });
      json.writeStartArray();
      WireValues.write(columns.keys(), values.build().value(0), json);
      Vector stored = entries.build();
      json.writeStartArray();
      for (int entry = 0; entry < stored.size(); entry++) {
        WireValues.write(ENTRY, stored.value(entry), json);
      }
      json.writeEndArray();
      json.writeStartArray();
      Timers timers = group().timers();
      for (Timers.Timer due = timers.pollBefore(key, Long.MAX_VALUE);
          due != null;
          due = timers.pollBefore(key, Long.MAX_VALUE)) {
        json.writeNumber(due.time());
      }
      json.writeEndArray();
      json.writeEndArray();
    }
    json.writeEndArray();
    keysSent = keys.size();
  }

  /**
   * Reads a flat list, in which each change is its name, its key's number, and its arguments. A
   * failure has the number of its row, and why it failed.
   */
  private void readChanges(JsonParser json, Map<Integer, String> failures) throws IOException {
    for (String change = json.nextTextValue(); change != null; change = json.nextTextValue()) {
      StateKey key = keys.get(json.nextIntValue(0));
      switch (change) {
        case "put" -> {
          StateKey entry = entryOf(key, json.nextTextValue());
          entryValue.resize(0);
          ValueCodec.writeWhole(json.nextLongValue(0), entryValue);
          ValueCodec.writeText(json.nextTextValue(), entryValue);
          store().put(entry, entryValue, KeyValueStore.NEVER);
        }
        case "failure" -> failures.put(json.nextIntValue(0), json.nextTextValue());
        case "remove" -> store().delete(entryOf(key, json.nextTextValue()));
        case "clear_timers" -> group().clearTimers(key);
        case "set_timer" -> group().setTimer(key, json.nextLongValue(0));
        case "delete_timer" -> group().timers().delete(key, json.nextLongValue(0));
        case "set_clock_timer" -> group().clockTimers().set(key, json.nextLongValue(0));
        case "delete_clock_timer" -> group().clockTimers().delete(key, json.nextLongValue(0));
        default -> throw new IllegalStateException("the worker sent the unknown change " + change);
      }
    }
  }

  private StateKey entryOf(StateKey key, String name) {
    entryKey.resize(0);
    key.writeTo(entryKey);
    ValueCodec.writeText(name, entryKey);
    return new StateKey().wrap(entryKey);
  }

  private KeyValueStore store() {
    return requireNonNull(context).state(STORE);
  }

  private KeyGroup group() {
    return requireNonNull(group);
  }
}
