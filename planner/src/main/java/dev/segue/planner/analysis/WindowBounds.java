package dev.segue.planner.analysis;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the columns that a step takes from a window's start or end. */
final class WindowBounds {
  private WindowBounds() {}

  /**
   * The output columns that are one bound of an input column; none unless that is a window under a
   * watermark.
   */
  static List<Integer> columnsOf(String bound, int window, StreamType input, Lineage lineage) {
    if (!input.eventTimes().contains(window)
        || !(input.schema().type(window) instanceof StructType)) {
      return List.of();
    }
    return IntStream.range(0, lineage.output().size())
        .filter(
            column ->
                lineage.derivations().get(column) instanceof Lineage.Computed computed
                    && computed.value() instanceof Expression.Member member
                    && member.name().equalsIgnoreCase(bound)
                    && member.base() instanceof Expression.ColumnReference base
                    && input.schema().find(base.name()) == window)
        .boxed()
        .toList();
  }
}
