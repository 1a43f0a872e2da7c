package dev.segue.planner.analysis;

import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.type.StructType;

/**
 * As in Spark, a Java program's filter may read a column that the projection just before it leaves
 * out.
 */
final class DroppedColumns {
  private DroppedColumns() {}

  /** Whether a step is such a filter, and means the same before the projection. */
  static boolean areReadBy(Component step, PlanNode projection) {
    if (!step.name().equals("filter")
        || step.location().isKnown()
        || !(step.properties() instanceof Node.Attached attached
            && attached.value() instanceof Expression condition)
        || projection.effect(RowEffect.Projects.class).isEmpty()) {
      return false;
    }
    StructType before = projection.input().output().all();
    boolean readsDropped = false;
    for (Expression.ColumnReference column : condition.find(Expression.ColumnReference.class)) {
      int kept = projection.output().all().find(column.name());
      int source = before.find(column.name());
      if (kept >= 0 && !projection.derivation(0, kept).equals(new Lineage.Copy(0, source))) {
        return false;
      }
      readsDropped |= kept < 0 && source >= 0;
    }
    return readsDropped;
  }
}
