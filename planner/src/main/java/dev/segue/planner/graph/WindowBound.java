package dev.segue.planner.graph;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import java.io.Serializable;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The start or end of a window under a watermark.
 *
 * @param window its column in a step's first input
 * @param field the bound's position in the window
 */
public record WindowBound(int window, int field) implements Serializable {
  /** The output columns of a step that are such bounds, in order. */
  public static SortedMap<Integer, WindowBound> in(Lineage lineage, StreamType input) {
    SortedMap<Integer, WindowBound> bounds = new TreeMap<>();
    for (int column = 0; column < lineage.output().size(); column++) {
      if (lineage.derivations().get(column) instanceof Lineage.Computed computed
          && computed.value() instanceof Expression.Member member
          && member.base() instanceof Expression.ColumnReference base
          && input.isEventTime(base)) {
        int window = input.schema().find(base.name());
        if (input.schema().type(window) instanceof StructType fields) {
          bounds.put(column, new WindowBound(window, fields.find(member.name())));
        }
      }
    }
    return bounds;
  }
}
