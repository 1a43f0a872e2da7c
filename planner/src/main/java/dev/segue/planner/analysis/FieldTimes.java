package dev.segue.planner.analysis;

import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Lets a watermark name a struct's field. An event time is a column, so the field is copied to one,
 * which lasts as long as its struct is passed on untouched, and which no output gets.
 */
final class FieldTimes {
  private FieldTimes() {}

  /** A step's rows, without the copies of fields whose struct it has dropped or replaced. */
  static PlanNode withoutStale(PlanNode node, StepPlanner planner) {
    return without(node, planner, copy -> !hasStructOf(copy, node));
  }

  /** A node's rows as an output gets them. */
  static PlanNode withoutCopies(PlanNode node, StepPlanner planner) {
    return without(node, planner, copy -> true);
  }

  private static boolean hasStructOf(String copy, PlanNode node) {
    StructType columns = node.output().schema();
    for (int column = 0; column < columns.size(); column++) {
      if (copy.startsWith(columns.name(column) + ".")) {
        return !(node.operation() instanceof Operation.Apply step
            && step.lineage().derivations().get(column) instanceof Lineage.Computed);
      }
    }
    return false;
  }

  private static PlanNode without(PlanNode node, StepPlanner planner, Predicate<String> isDropped) {
    StreamType rows = node.output();
    List<Field> kept = new ArrayList<>();
    Set<Integer> eventTimes = new HashSet<>();
    for (int column = 0; column < rows.schema().size(); column++) {
      Field field = rows.schema().fields().get(column);
      if (!(field.name().endsWith(StreamType.FIELD_TIME) && isDropped.test(field.name()))) {
        if (rows.eventTimes().contains(column)) {
          eventTimes.add(kept.size());
        }
        kept.add(field);
      }
    }
    if (kept.size() == rows.schema().size()) {
      return node;
    }
    StructType columns = new StructType(kept);
    return planner.reshape(
        node,
        rows.withColumns(columns, rows.hidden(), eventTimes)
            .withChanges(ChangeTypes.byName(rows, columns)));
  }
}
