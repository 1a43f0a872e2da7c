package dev.segue.operators.join;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.step.Rejection;
import dev.segue.spi.step.RowContext;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Evaluates the part of a condition that reads both sides, over many pairs at once. One thread may
 * use it.
 */
final class PairFilter {
  private final PairColumns columns;
  private final Kernel condition;
  private final BitSet leftReads;
  private final BitSet rightReads;

  PairFilter(Expression condition, PairColumns columns, Environment environment) {
    this.columns = columns;
    this.condition =
        new ExpressionCompiler(columns.schema(), environment).compileCondition(condition);
    leftReads = columns.columnsOf(condition, Side.LEFT);
    rightReads = columns.columnsOf(condition, Side.RIGHT);
  }

  /** Whether a condition's result is true for a row. */
  static boolean holds(Vector result, int row) {
    return !result.isNull(row) && ((LongVector) result).values()[row] != 0;
  }

  /**
   * Keeps the pairs that meet the condition. If it fails on one, this throws and changes nothing.
   */
  void retain(Pairs pairs, Batch left, Batch right) {
    Vector result = condition.evaluate(gather(pairs, left, right, leftReads::get, rightReads::get));
    pairs.retain(pair -> holds(result, pair));
  }

  /**
   * As {@link #retain}, but a pair that the condition fails on is no match, and a reject if the job
   * keeps those.
   */
  void retainOrReject(Pairs pairs, Batch left, Batch right, RowContext context) throws IOException {
    try {
      retain(pairs, left, right);
    } catch (SegueException e) {
      if (e.isFatal() || !context.keepsFailedRows()) {
        throw e;
      }
      Batch all = gather(pairs, left, right, column -> true, column -> true);
      BitSet passed = new BitSet();
      isolate(all, 0, all.size(), passed, context);
      pairs.retain(passed::get);
    }
  }

  private void isolate(Batch all, int from, int to, BitSet passed, RowContext context)
      throws IOException {
    Batch part = all.select(Vectors.range(from, to), to - from);
    try {
      Vector result = condition.evaluate(part);
      for (int row = 0; row < part.size(); row++) {
        passed.set(from + row, holds(result, row));
      }
    } catch (SegueException e) {
      if (e.isFatal()) {
        throw e;
      } else if (part.size() == 1) {
        context.reject(Rejection.FAILED, columns.schema(), part, e.detail());
      } else {
        isolate(all, from, (from + to) >>> 1, passed, context);
        isolate(all, (from + to) >>> 1, to, passed, context);
      }
    }
  }

  private Batch gather(
      Pairs pairs, Batch left, Batch right, IntPredicate ofLeft, IntPredicate ofRight) {
    List<Vector> vectors = new ArrayList<>(columns.schema().size());
    gather(Side.LEFT, left, pairs.rows(Side.LEFT), ofLeft, vectors);
    gather(Side.RIGHT, right, pairs.rows(Side.RIGHT), ofRight, vectors);
    return new Batch(vectors, pairs.size());
  }

  private void gather(
      Side side, Batch batch, int[] rows, IntPredicate isWanted, List<Vector> into) {
    for (int column = 0; column < columns.input(side).schema().size(); column++) {
      into.add(
          isWanted.test(column)
              ? batch.column(column).select(rows, rows.length)
              : new NullVector(rows.length));
    }
  }
}
