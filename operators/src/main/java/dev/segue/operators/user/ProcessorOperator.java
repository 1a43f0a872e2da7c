package dev.segue.operators.user;

import static java.util.Objects.requireNonNull;

import dev.segue.api.StatefulProcessor;
import dev.segue.api.internal.InitialState;
import dev.segue.api.internal.RowReader;
import dev.segue.api.internal.Transformation;
import dev.segue.api.internal.UserCode;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Gathers each key's rows of a batch, and gives them to a copy of a user's processor. */
final class ProcessorOperator<K, I, O> extends Operator {
  private final String name;
  private final StatefulProcessor<K, I, O> processor;
  private final ProcessorRunner<K, I, O> runner;
  private final RowReader<I> values;
  private final LongSupplier batchTime;
  private final RowCollector results;
  private final Consumer<O> out;
  private final Map<ByteBuffer, List<Place>> rowsByKey = new LinkedHashMap<>();
  private final @Nullable InitialState<?> initial;
  private final boolean callsInitialKeys;
  private @Nullable InitialRows initialRows;
  private @Nullable OperatorContext context;

  private record Place(Batch rows, int row) {}

  ProcessorOperator(Transformation<K, I, O> transformation, RowReader<I> values, StepContext step) {
    this.values = values;
    name = transformation.toString();
    InitialState<?> given = transformation.initial();
    // The first batch that stores state also stores the layout.
    initial = given == null || step.storedLayout().isPresent() ? null : given;
    callsInitialKeys = transformation.callsInitialKeys();
    batchTime = step.environment().batchTimeMicros();
    processor = copyOf(transformation.processor(), name);
    try {
      runner =
          new ProcessorRunner<>(
              processor,
              transformation.keys(),
              transformation.timeMode(),
              transformation.outputMode());
    } catch (RuntimeException | AssertionError | LinkageError e) {
      throw UserCode.failure(name, e);
    }
    results =
        new RowCollector(
            transformation.results().columns(), rows -> requireNonNull(context).emit(rows));
    out = result -> results.accept(transformation.results().asRow(result));
  }

  StatePlan plan(@Nullable String stateName, Optional<StateLayout> stored) {
    return runner.plan(stateName, stored);
  }

  @Override
  public void beginGroup(OperatorContext group) throws IOException {
    context = group;
    runner.begin(
        group::state, group.batchId(), batchTime.getAsLong(), group.watermarks().closing());
    if (initial != null) {
      if (initialRows == null) {
        initialRows = new InitialRows(initial);
      }
      InitialRows rows = initialRows;
      results.call(name, () -> rows.forEachIn(group, this::start));
    }
  }

  @Override
  public void process(int input, Batch rows, OperatorContext group) {
    BytesVector keys = (BytesVector) rows.column(rows.columns().size() - 1);
    for (int row = 0; row < rows.size(); row++) {
      rowsByKey
          .computeIfAbsent(
              ByteBuffer.wrap(keys.data(), keys.start(row), keys.length(row)),
              key -> new ArrayList<>())
          .add(new Place(rows, row));
    }
  }

  @Override
  @SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps an array.
  public void onWatermark(OperatorContext group) throws IOException {
    for (Map.Entry<ByteBuffer, List<Place>> entry : rowsByKey.entrySet()) {
      ByteBuffer bytes = entry.getKey();
      StateKey key = new StateKey().wrap(bytes.array(), bytes.position(), bytes.remaining());
      Iterator<I> rows =
          entry.getValue().stream().map(place -> values.read(place.rows(), place.row())).iterator();
      results.call(name, () -> runner.handleRows(key, rows, out));
    }
    rowsByKey.clear();
    results.call(name, () -> runner.fireTimers(out));
    runner.end().ifPresent(group::wakeAt);
  }

  @Override
  public void finish(OperatorContext group) throws IOException {
    results.end();
  }

  @Override
  public void close() {
    UserCode.run(name, processor::close);
  }

  private void start(StateKey key, Object initialRow) {
    runner.handleInitialState(key, initialRow);
    if (callsInitialKeys) {
      rowsByKey.put(ByteBuffer.wrap(key.array()), new ArrayList<>());
    }
  }

  /** Tasks run at once, and each keeps its own state in the processor's fields. */
  @SuppressWarnings("unchecked")
  private static <T> T copyOf(T original, String name) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    // The copy's classes are the original's, whichever loaders they came from.
    Queue<Class<?>> classes = new ArrayDeque<>();
    try {
      try (ObjectOutputStream written =
          new ObjectOutputStream(bytes) {
            @Override
            protected void annotateClass(Class<?> type) {
              classes.add(type);
            }
          }) {
        written.writeObject(original);
      }
      try (ObjectInputStream read =
          new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass description) {
              return classes.remove();
            }
          }) {
        return (T) read.readObject();
      }
    } catch (IOException | ClassNotFoundException e) {
      throw new SegueException("cannot copy " + name + " for each task: " + e, e)
          .withNote("Make it a static class, and make its fields serialisable or transient.");
    }
  }
}
