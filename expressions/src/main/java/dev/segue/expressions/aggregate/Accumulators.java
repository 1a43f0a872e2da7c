package dev.segue.expressions.aggregate;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.accumulator.Accumulator;
import dev.segue.expressions.accumulator.Generation;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The running state of an {@link Aggregation}'s groups, which are numbered densely from zero. It
 * grows on demand. One thread may use it at a time.
 */
public final class Accumulators {
  private final List<AggregateCall> calls;
  private final List<AggregateCall.Inputs> inputs = new ArrayList<>();
  private final Accumulator[] accumulators;
  private final Supplier<List<Kernel>> compileOutputs;
  private final ByteWriter scratch = new ByteWriter(16);
  private @Nullable List<Kernel> outputs;
  private int capacity;

  Accumulators(
      List<AggregateCall> calls,
      int generation,
      UnaryOperator<Accumulator> variant,
      ExpressionCompiler compiler,
      Supplier<List<Kernel>> compileOutputs) {
    this.calls = calls;
    this.compileOutputs = compileOutputs;
    accumulators = new Accumulator[calls.size() + (generation > 0 ? 1 : 0)];
    if (generation > 0) {
      accumulators[calls.size()] = new Generation(generation);
    }
    for (int i = 0; i < calls.size(); i++) {
      accumulators[i] = variant.apply(calls.get(i).newAccumulator());
      inputs.add(calls.get(i).compileInputs(compiler));
    }
  }

  /**
   * Adds rows, in order.
   *
   * @param groups each row's group
   * @param groupCount more than any of those
   */
  public void add(Batch rows, int[] groups, int groupCount) {
    reserve(groupCount);
    for (int i = 0; i < inputs.size(); i++) {
      inputs.get(i).feed(rows, groups, accumulators[i]::add);
    }
  }

  /** Throws if an argument cannot be computed for one of some rows, and changes nothing. */
  public void check(Batch rows) {
    inputs.forEach(input -> input.feed(rows, new int[rows.size()], (arguments, groups) -> {}));
  }

  /**
   * Writes a group's state: that of each aggregate call in the order of {@link Aggregation#layout},
   * with nothing between. These bytes are part of the checkpoint format. Each {@link Accumulator}
   * describes its own.
   */
  public void write(int group, ByteWriter out) {
    reserve(group + 1);
    for (Accumulator accumulator : accumulators) {
      accumulator.write(group, out);
    }
  }

  /** Adds written state, whose rows count as coming after the group's present ones. */
  public void merge(int group, ByteReader in) {
    reserve(group + 1);
    for (Accumulator accumulator : accumulators) {
      accumulator.merge(group, in);
    }
  }

  /** See {@link Accumulator#snapshot}. */
  public void snapshot(int group, int into) {
    reserve(Math.max(group, into) + 1);
    for (Accumulator accumulator : accumulators) {
      accumulator.snapshot(group, into, scratch);
    }
  }

  /** Whether all the calls can {@link #retract}. */
  public boolean retracts() {
    return Arrays.stream(accumulators).allMatch(Accumulator::retracts);
  }

  /** See {@link Accumulator#retract}. */
  public void retract(int group, ByteReader in) {
    for (Accumulator accumulator : accumulators) {
      accumulator.retract(group, in);
    }
  }

  /**
   * Computes the outputs of some groups, and leaves their state as it is. An untouched group gives
   * the result over no rows.
   *
   * @param keys one row for each of the first {@code count} entries of {@code groups}
   */
  public List<Vector> finish(int[] groups, int count, Batch keys) {
    reserve(countOf(groups, count));
    List<Vector> columns = new ArrayList<>(keys.columns().size() + accumulators.length);
    for (int i = 0; i < accumulators.length; i++) {
      try {
        columns.add(accumulators[i].finish(groups, count));
      } catch (SegueException e) {
        throw e.within("cannot compute `" + calls.get(i).text() + "`");
      }
    }
    columns.addAll(keys.columns());
    if (outputs == null) {
      outputs = compileOutputs.get();
    }
    Batch results = new Batch(columns, count);
    List<Vector> finished = new ArrayList<>();
    for (Kernel output : outputs) {
      finished.add(output.evaluate(results));
    }
    return finished;
  }

  private static int countOf(int[] groups, int count) {
    int greatest = -1;
    for (int i = 0; i < count; i++) {
      greatest = Math.max(greatest, groups[i]);
    }
    return greatest + 1;
  }

  /** How often outputs had been added when a group was opened. See {@link Aggregation#addedIn}. */
  public int generationOf(int group) {
    reserve(group + 1);
    return accumulators.length > calls.size()
        ? ((Generation) accumulators[calls.size()]).of(group)
        : 0;
  }

  /** Makes room for some groups at once, which saves growing by steps. */
  public void reserve(int groupCount) {
    if (groupCount > capacity) {
      capacity = Math.max(groupCount, capacity * 2);
      for (Accumulator accumulator : accumulators) {
        accumulator.grow(capacity);
      }
    }
  }
}
