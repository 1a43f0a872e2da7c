package dev.segue.planner.analysis;

import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.step.Aliases;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Follows the aliases of columns through a step. */
final class AliasTracker {
  private AliasTracker() {}

  /** The aliases of a step's output. A column keeps its alias for as long as it keeps its name. */
  static Aliases after(StepPlan plan, List<StreamType> inputs) {
    StructType output = plan.lineage().output();
    if (plan.rows() instanceof RowEffect.Qualifies qualifies) {
      return Aliases.of(qualifies.alias(), output);
    }
    Map<String, String> kept = new HashMap<>();
    for (int column = 0; column < output.size(); column++) {
      String name = output.name(column);
      StreamType input = inputs.get(0);
      String source = name;
      Lineage.Derivation derivation = plan.lineage().derivations().get(column);
      if (derivation instanceof Lineage.Delayed delayed) {
        derivation = delayed.source();
      }
      if (derivation instanceof Lineage.Copy copy) {
        input = inputs.get(copy.input());
        source = input.aliases().byColumn().isEmpty() ? name : input.all().name(copy.column());
      }
      String alias = input.aliases().byColumn().get(source);
      if (alias != null && (name.equals(source) || name.equals(alias + "." + source))) {
        kept.put(name, alias);
      }
    }
    return new Aliases(kept);
  }

  /**
   * A node's rows, with each column such as {@code o.id} named {@code id} again once no other has
   * that name.
   */
  static PlanNode withPlainNames(PlanNode node, StepPlanner planner) {
    StreamType rows = node.output();
    if (rows.aliases().byColumn().isEmpty()) {
      return node;
    }
    List<String> plain = rows.schema().names().stream().map(rows.aliases()::plainName).toList();
    Map<String, Integer> uses = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    plain.forEach(name -> uses.merge(name, 1, Integer::sum));
    List<Field> fields = new ArrayList<>();
    Map<String, String> aliases = new HashMap<>();
    for (Field field : rows.schema().fields()) {
      String name = plain.get(fields.size());
      Field renamed = uses.getOrDefault(name, 0) == 1 ? new Field(name, field.type()) : field;
      fields.add(renamed);
      String alias = rows.aliases().byColumn().get(field.name());
      if (alias != null) {
        aliases.put(renamed.name(), alias);
      }
    }
    StreamType output =
        rows.withColumns(new StructType(fields), rows.hidden(), rows.eventTimes())
            .withAliases(new Aliases(aliases));
    return output.equals(rows) ? node : planner.rename(node, output);
  }
}
