package dev.segue.execution.exchange;

import dev.segue.execution.task.BoundStep;
import dev.segue.execution.task.StepRuntime;
import dev.segue.execution.task.TaskContext;
import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.EncodedKeys;
import dev.segue.spi.vector.KeyRepeats;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Slices;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Sends rows, as columns, to the groups of their keys. A page has the visible columns, the key and
 * the group.
 */
final class RowOutput implements PartitionedOutput {
  private final List<Kernel> keys;
  private final int width;
  private final KeyRanges ranges;
  private final TaskContext task;
  private final StepRuntime runtime;
  private final KeyRepeats repeats = new KeyRepeats();

  RowOutput(List<Expression> keys, BoundStep bound, KeyRanges ranges, TaskContext task) {
    StreamType input = bound.defined().input(bound.input());
    this.keys =
        keys.stream()
            .map(
                new ExpressionCompiler(input.schema(), input.hidden(), task.environment())::compile)
            .toList();
    this.width = input.schema().size();
    this.ranges = ranges;
    this.task = task;
    runtime = new StepRuntime(bound, task, this::route);
  }

  @Override
  public void add(Batch rows) throws IOException {
    runtime.isolatingFailures(rows, part -> runtime.emit(withKeys(part)));
  }

  @Override
  public void finish() {}

  private Batch withKeys(Batch rows) {
    KeyRepeats.Found found =
        repeats.find(keys.stream().map(key -> key.evaluate(rows)).toList(), rows.size());
    // A page may keep the bytes, so they are not used again.
    EncodedKeys encoded = new EncodedKeys();
    encoded.encode(found.keys(), found.size(), 0);
    int[] hashes = encoded.hash();
    long[] groups = new long[found.size()];
    for (int key = 0; key < groups.length; key++) {
      groups[key] = KeyHash.group(hashes[key], ranges.groups());
    }
    List<Vector> columns = new ArrayList<>(rows.columns().subList(0, width));
    columns.add(
        found.spread(
            new BytesVector(Primitive.BINARY, groups.length, encoded.slices(), null, null)));
    columns.add(found.spread(new LongVector(Primitive.INT, groups.length, groups, null)));
    return new Batch(columns, rows.size(), null, rows.kinds());
  }

  /**
   * A receiver reads a page long after it has left the cache, and only a few rows at a time, so
   * what it reads of those rows should lie together: their keys, and where their text is.
   */
  private Batch inOrder(Batch page) {
    List<Vector> columns = new ArrayList<>(page.columns());
    for (int column = 0; column <= width; column++) {
      if (columns.get(column) instanceof BytesVector text
          && text.slices().count() > text.size() / 2) {
        columns.set(column, column == width ? copyOf(text) : withOwnSlices(text));
      }
    }
    return page.withColumns(columns);
  }

  private static Vector copyOf(BytesVector text) {
    VectorBuilder copy = VectorBuilder.of(text.type(), text.size());
    copy.appendRange(text, 0, text.size());
    return copy.build();
  }

  private static Vector withOwnSlices(BytesVector text) {
    int[] starts = new int[text.size()];
    int[] lengths = new int[text.size()];
    for (int row = 0; row < starts.length; row++) {
      starts[row] = text.start(row);
      lengths[row] = text.length(row);
    }
    return new BytesVector(
        text.type(),
        starts.length,
        new Slices(text.data(), starts, lengths, starts.length),
        null,
        text.nulls());
  }

  private void route(Batch rows) throws IOException {
    long[] column = ((LongVector) rows.column(width + 1)).values();
    int[] groups = new int[rows.size()];
    for (int row = 0; row < groups.length; row++) {
      groups[row] = (int) column[row];
    }
    GroupOrder order = GroupOrder.of(groups, ranges.groups());
    for (int receiver = 0; receiver < ranges.tasks(); receiver++) {
      int[] share = order.rowsOf(ranges.firstGroup(receiver), ranges.firstGroup(receiver + 1));
      task.write(KeyRanges.bucketOf(receiver), inOrder(rows.select(share, share.length)));
    }
  }
}
