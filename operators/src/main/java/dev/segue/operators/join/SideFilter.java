package dev.segue.operators.join;

import dev.segue.spi.expression.Environment;
import dev.segue.spi.step.EventTimeFilter;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Runs before the exchange. It sets late rows aside, and drops those that can neither match nor be
 * written without a match.
 */
final class SideFilter extends Operator {
  private final boolean isPreserved;
  private final @Nullable EventTimeFilter timely;
  private final SideKernels kernels;

  SideFilter(JoinSide side, boolean isPreserved, Environment environment) {
    this.isPreserved = isPreserved;
    // A bound excludes a row with no time, so an outer join gives it at once. Without a bound, a
    // row may have another event time.
    boolean isSetAside =
        side.time().isEventTime() ? !isPreserved : side.input().eventTimes().size() == 1;
    EventTimeFilter.MissingTime missing =
        isSetAside ? EventTimeFilter.MissingTime.REJECTED : EventTimeFilter.MissingTime.PASSES;
    timely =
        side.lateBy().isEmpty()
            ? null
            : new EventTimeFilter(side.input().schema(), side.lateBy().getAsInt(), missing);
    kernels = new SideKernels(side, environment);
  }

  @Override
  public void process(int input, Batch given, OperatorContext context) throws IOException {
    if (context.keepsFailedRows()) {
      // A row that fails here is set aside alone, and with its place in its source.
      Batch checked = where(given, kernels.passFilters(given));
      kernels.haveKeys(checked);
      kernels.measure(checked);
    }
    Batch rows = timely == null ? given : timely.inTime(given, context);
    if (!isPreserved) {
      rows = where(rows, kernels.passFilters(rows));
      rows = where(rows, kernels.haveKeys(rows));
    }
    context.emit(rows);
  }

  /** The rows for which a result is true. Without a result, all are. */
  static Batch where(Batch rows, @Nullable Vector result) {
    if (result == null) {
      return rows;
    }
    int[] kept = new int[rows.size()];
    int count = 0;
    for (int row = 0; row < rows.size(); row++) {
      if (PairFilter.holds(result, row)) {
        kept[count++] = row;
      }
    }
    return count == rows.size() ? rows : rows.select(kept, count);
  }
}
