package dev.segue.execution.pipeline;

import static java.util.Objects.requireNonNull;

import dev.segue.planner.graph.Step;
import dev.segue.planner.graph.WindowBound;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.RowKinds;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Runs a stateless step over a change stream. The step sees only the puts, so no expression meets a
 * delete's nulls, unless it {@link Step#computesDeletes}. Each change gives one change: a put for
 * which the step gave no row, or that was set aside, becomes a delete.
 */
final class KeptChanges {
  private static final int NONE = -1;

  private final StructType output;
  private final List<Integer> inputKey;
  private final List<Integer> outputKey;

  /** For each output column, hidden ones too, the input column that it copies, or {@link #NONE}. */
  private final List<Integer> sources;

  /**
   * The key's columns that are a window's start or end, with that field's position in the window.
   */
  private final Map<Integer, Integer> windowFields = new HashMap<>();

  private final boolean checksKeys;
  private final boolean computesDeletes;
  private final List<Batch> results = new ArrayList<>();
  private final ByteWriter before = new ByteWriter(64);
  private final ByteWriter after = new ByteWriter(64);
  private boolean isRunning;

  KeptChanges(Step step) {
    StreamType input = step.input(0);
    output = step.output().all();
    computesDeletes = step.computesDeletes();
    inputKey = requireNonNull(input.changes()).key();
    outputKey = requireNonNull(step.output().changes()).key();
    sources = new ArrayList<>(step.copies());

    IntStream.range(input.schema().size(), input.all().size()).forEach(sources::add);
    for (int part = 0; part < outputKey.size(); part++) {
      sources.set(outputKey.get(part), inputKey.get(part));
      WindowBound bound = step.bounds().get(outputKey.get(part));
      if (bound != null) {
        windowFields.put(outputKey.get(part), bound.field());
      }
    }
    // A user's code is only taken to keep the key.
    checksKeys =
        outputKey.stream()
            .anyMatch(
                column -> step.copies().get(column) == NONE && !windowFields.containsKey(column));
  }

  /** Takes rows that the step gives. */
  void collect(Batch rows) {
    if (rows.size() == 0) {
      return;
    } else if (!isRunning || rows.kinds() == null) {
      throw new SegueException(
              "it cannot keep a change stream, since it does not show which put each of its rows comes from. Put `changelog: {column: op}` before it.")
          .fatal();
    }
    results.add(rows);
  }

  /**
   * The changes that some changes give, with a step that passes its rows to {@link #collect}.
   *
   * @param trial the same step, but one that throws for a row that fails, and sets none aside
   */
  Batch apply(Batch changes, BatchConsumer step, BatchConsumer trial) throws IOException {
    // Selections remember each row's place, which leads from a result back to its change.
    Batch numbered = changes.withKinds(RowKinds.puts(changes.size()));
    BitSet computable = new BitSet();
    isRunning = true;
    if (computesDeletes) {
      findComputable(numbered.where(changes::isDelete), trial, computable);
    }
    results.clear();
    Batch given = numbered.where(row -> !changes.isDelete(row) || computable.get(row));
    if (given.size() > 0) {
      step.accept(given);
    }
    isRunning = false;
    boolean[] passed = passedRows(changes);
    List<Vector> columns = new ArrayList<>(sources.size());
    for (int source : sources) {
      columns.add(
          source == NONE ? computed(columns.size(), changes.size()) : changes.column(source));
    }
    windowFields.forEach(
        (column, field) ->
            columns.set(
                column,
                columns.get(column) instanceof StructVector window
                    ? window.fields().get(field)
                    : columns.get(column)));
    RowKinds.Builder builder = new RowKinds.Builder();
    for (int row = 0; row < changes.size(); row++) {
      if (passed[row] || changes.isDelete(row)) {
        builder.appendFrom(changes, row);
      } else {
        builder.delete();
      }
    }
    RowKinds kinds = builder.build();
    results.clear();
    return changes
        .withColumns(columns)
        .withKinds(kinds == null ? null : kinds.withColumnsFrom(sources));
  }

  /** Notes the places of the deletes that the step does not fail on, by halving. */
  private static void findComputable(Batch deletes, BatchConsumer trial, BitSet places)
      throws IOException {
    if (deletes.size() == 0) {
      return;
    }
    try {
      trial.accept(deletes);
      for (int row = 0; row < deletes.size(); row++) {
        places.set(requireNonNull(deletes.kinds()).placeOf(row));
      }
    } catch (SegueException e) {
      int half = deletes.size() / 2;
      if (e.isFatal()) {
        throw e;
      } else if (half > 0) {
        findComputable(deletes.where(row -> row < half), trial, places);
        findComputable(deletes.where(row -> row >= half), trial, places);
      }
    }
  }

  private boolean[] passedRows(Batch changes) {
    boolean[] passed = new boolean[changes.size()];
    int last = -1;
    for (Batch result : results) {
      RowKinds places = requireNonNull(result.kinds());
      for (int row = 0; row < result.size(); row++) {
        int place = places.placeOf(row);
        if (place <= last) {
          throw refusal("gives several rows for", changes, place);
        } else if (checksKeys && !hasSameKey(changes, place, result, row)) {
          throw refusal("changes", changes, place);
        }
        passed[place] = true;
        last = place;
      }
    }
    return passed;
  }

  /** A column that the step made, with nulls for the deletes. */
  private Vector computed(int column, int size) {
    if (results.size() == 1 && results.get(0).size() == size) {
      return results.get(0).column(column);
    }
    VectorBuilder values = VectorBuilder.of(output.type(column), size);
    for (Batch result : results) {
      Vector piece = result.column(column);
      if (piece instanceof NullVector) {
        return new NullVector(size);
      }
      RowKinds places = requireNonNull(result.kinds());
      for (int row = 0; row < result.size(); row++) {
        while (values.size() < places.placeOf(row)) {
          values.appendNull();
        }
        values.appendFrom(piece, row);
      }
    }
    while (values.size() < size) {
      values.appendNull();
    }
    return values.build();
  }

  private boolean hasSameKey(Batch changes, int place, Batch result, int row) {
    before.resize(0);
    after.resize(0);
    for (int part = 0; part < inputKey.size(); part++) {
      ValueCodec.writeKey(changes.column(inputKey.get(part)), place, before);
      ValueCodec.writeKey(result.column(outputKey.get(part)), row, after);
    }
    return Arrays.equals(before.array(), 0, before.size(), after.array(), 0, after.size());
  }

  private SegueException refusal(String fault, Batch changes, int row) {
    return new SegueException(
            "it "
                + fault
                + " the key "
                + inputKey.stream().map(column -> changes.column(column).value(row)).toList()
                + ", but a step over a change stream must keep each key, with at most one row.")
        .withNote("Make it do so, or put `changelog: {column: op}` before it.")
        .fatal();
  }
}
