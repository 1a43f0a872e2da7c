package dev.segue.operators.join;

import static java.util.Objects.requireNonNull;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.expression.Conjunctions;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.step.EventTimeFilter;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The compiled expressions of one side of a stream join. One thread may use them. */
final class SideKernels {
  private final JoinSide side;
  private final @Nullable Kernel filters;
  private final @Nullable Kernel keyChecks;
  private final Map<Expression, Kernel> terms = new HashMap<>();

  SideKernels(JoinSide side, Environment environment) {
    this.side = side;
    ExpressionCompiler compiler = new ExpressionCompiler(side.input().schema(), environment);
    filters = compile(side.filters(), compiler);
    keyChecks = compile(side.keyChecks(), compiler);
    side.reach().terms().forEach(term -> terms.computeIfAbsent(term, compiler::compile));
  }

  /** Whether each row meets the conjuncts that read only its side; null if there are none. */
  @Nullable Vector passFilters(Batch rows) {
    return filters == null ? null : filters.evaluate(rows);
  }

  /** Whether each row's key can equal another; null if all can. */
  @Nullable Vector haveKeys(Batch rows) {
    return keyChecks == null ? null : keyChecks.evaluate(rows);
  }

  /** Works out each row's time, the times that it can match, and its expiry. */
  JoinRows measure(Batch rows) {
    int column = side.time().column();
    LongVector times = column < 0 ? null : EventTimeFilter.timesOf(rows.column(column));
    JoinRows measured = new JoinRows(rows, times == null ? new long[rows.size()] : times.values());
    for (Bound bound : side.reach().bounds()) {
      narrow(measured, bound);
    }
    if (times != null) {
      measured.exclude(times.nulls());
    }
    return measured;
  }

  private void narrow(JoinRows rows, Bound bound) {
    long[] limits = new long[rows.size()];
    Arrays.fill(limits, bound.offset());
    for (Bound.Term term : bound.terms()) {
      LongVector vector = (LongVector) requireNonNull(terms.get(term.value())).evaluate(rows.batch);
      long[] values = vector.values();
      for (int row = 0; row < limits.length; row++) {
        limits[row] = Bound.plus(limits[row], term.isAdded() ? values[row] : -values[row]);
      }
      rows.exclude(vector.nulls());
    }
    if (!bound.isUpper()) {
      for (int row = 0; row < limits.length; row++) {
        rows.from[row] = Math.max(rows.from[row], limits[row]);
      }
      return;
    }
    boolean expires = side.expires();
    for (int row = 0; row < limits.length; row++) {
      rows.to[row] = Math.min(rows.to[row], limits[row]);
      if (expires) {
        rows.expiry[row] = Math.min(rows.expiry[row], Bound.plus(limits[row], bound.linger()));
      }
    }
  }

  private static @Nullable Kernel compile(
      List<Expression> conditions, ExpressionCompiler compiler) {
    Expression all = Conjunctions.of(conditions);
    return all == null ? null : compiler.compileCondition(all);
  }
}
