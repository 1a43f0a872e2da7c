package dev.segue.execution.reject;

import static java.util.Objects.requireNonNull;

import dev.segue.execution.task.BatchInfo;
import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.SourceExpression;
import dev.segue.execution.task.Task;
import dev.segue.execution.task.TaskContext;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.WorkerProcess;
import dev.segue.planner.graph.NodeId;
import dev.segue.spi.error.Failures;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Split;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Origin;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fills in the missing columns of rejected rows. A query reads only the columns that it needs, so
 * this task reads those rows' splits again with all columns. It runs only if rows were rejected.
 *
 * @param block the rows that one task set aside
 * @param splits those of the batch, by source
 */
public record CompletionTask(
    BatchInfo batch,
    int number,
    BlockId block,
    Map<Edge, Recipe> recipes,
    Map<String, List<Split>> splits)
    implements Task {
  /** A step's input. */
  public record Edge(NodeId step, int input) implements Serializable {}

  /**
   * How the rows of an edge follow from their sources.
   *
   * @param bySource the columns that can be computed from each source's rows, by position
   */
  public record Recipe(StructType columns, Map<String, Map<Integer, SourceExpression>> bySource)
      implements Serializable {}

  private record Place(String lane, long position) {}

  @Override
  public List<BlockId> inputs() {
    return List.of(block);
  }

  @Override
  public TaskReport run(WorkerProcess worker, Blocks blocks) throws IOException {
    try (TaskContext task = TaskContext.open(worker, batch, number, blocks)) {
      List<RejectedRows> ofOneSplit = new ArrayList<>();
      for (Batch page : blocks.read(block)) {
        RejectedRows next = RejectedRows.ofPage(page);
        if (!ofOneSplit.isEmpty() && !isSameSplit(ofOneSplit.get(0).origin(), next.origin())) {
          complete(ofOneSplit, task);
          ofOneSplit.clear();
        }
        ofOneSplit.add(next);
      }
      complete(ofOneSplit, task);
      return task.finish();
    }
  }

  private static boolean isSameSplit(Origin one, Origin other) {
    return one.source().equals(other.source()) && one.split() == other.split();
  }

  private void complete(List<RejectedRows> ofOneSplit, TaskContext task) {
    Map<Place, List<Batch>> records = readAgain(ofOneSplit, task.worker());
    Map<SourceExpression, Function<Batch, Vector>> kernels = new HashMap<>();
    for (RejectedRows rejected : ofOneSplit) {
      Recipe recipe = requireNonNull(recipes.get(new Edge(rejected.step(), rejected.input())));
      Map<Integer, Function<Batch, Vector>> columns = new HashMap<>();
      recipe
          .bySource()
          .getOrDefault(rejected.origin().source(), Map.of())
          .forEach(
              (column, value) ->
                  columns.put(
                      column,
                      kernels.computeIfAbsent(value, unused -> value.compile(task.environment()))));
      task.rejects()
          .keep(
              rejected.with(filled(rejected.rows(), recipe.columns(), columns, records)),
              recipe.columns());
    }
  }

  /**
   * The records at the places of some rows, each as a batch. A place, such as a line, may hold
   * several.
   */
  private Map<Place, List<Batch>> readAgain(List<RejectedRows> ofOneSplit, WorkerProcess worker) {
    Map<Place, List<Batch>> records = new HashMap<>();
    for (RejectedRows rejected : ofOneSplit) {
      IntStream.range(0, rejected.rows().size())
          .forEach(row -> records.put(placeOf(rejected.rows(), row), new ArrayList<>(1)));
    }
    Origin origin = ofOneSplit.get(0).origin();
    try {
      requireNonNull(splits.get(origin.source()))
          .get(origin.split())
          .withAllColumns()
          .read(
              worker.forRereading(origin.source()),
              Rejects.IGNORED,
              rows -> {
                for (int row = 0; row < rows.size(); row++) {
                  List<Batch> there = records.get(placeOf(rows, row));
                  if (there != null) {
                    there.add(rows.select(new int[] {row}, 1));
                  }
                }
              });
    } catch (IOException | SegueException e) {
      worker
          .planner()
          .warn(
              "some rejects lack the columns that the query does not use, since those could not be read: "
                  + Failures.explain(e).getMessage());
    }
    return records;
  }

  private static Batch filled(
      Batch rows,
      StructType types,
      Map<Integer, Function<Batch, Vector>> columns,
      Map<Place, List<Batch>> records) {
    Map<Integer, VectorBuilder> missing = new HashMap<>();
    columns.keySet().stream()
        .filter(
            column ->
                rows.column(column) instanceof NullVector && types.type(column) != Primitive.VOID)
        .forEach(column -> missing.put(column, VectorBuilder.of(types.type(column), rows.size())));
    for (int row = 0; row < rows.size(); row++) {
      Batch record = take(requireNonNull(records.get(placeOf(rows, row))), rows, row, columns);
      missing.forEach(
          (column, values) -> {
            if (record == null) {
              values.appendNull();
            } else {
              values.appendFrom(requireNonNull(columns.get(column)).apply(record), 0);
            }
          });
    }
    List<Vector> all = new ArrayList<>(rows.columns());
    missing.forEach((column, values) -> all.set(column, values.build()));
    return rows.withColumns(all);
  }

  /** Of several records at one place, a row takes the next that agrees with what is known of it. */
  private static @Nullable Batch take(
      List<Batch> candidates, Batch rows, int row, Map<Integer, Function<Batch, Vector>> columns) {
    if (candidates.size() == 1) {
      return candidates.get(0);
    }
    for (int index = 0; index < candidates.size(); index++) {
      Batch candidate = candidates.get(index);
      if (columns.entrySet().stream()
          .allMatch(
              column ->
                  rows.column(column.getKey()) instanceof NullVector
                      || Objects.deepEquals(
                          rows.column(column.getKey()).value(row),
                          column.getValue().apply(candidate).value(0)))) {
        // Rejected rows come in record order, so start the next search just after this match.
        Collections.rotate(candidates, -index - 1);
        return candidate;
      }
    }
    return null;
  }

  private static Place placeOf(Batch rows, int row) {
    Origin origin = requireNonNull(rows.origin());
    return new Place(origin.lane(), requireNonNull(origin.positions())[row]);
  }
}
