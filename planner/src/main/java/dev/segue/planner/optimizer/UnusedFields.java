package dev.segue.planner.optimizer;

import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Stars;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.type.StructType;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds the fields of struct columns that nothing reads, so that a function such as {@code
 * from_json} need not make them. It follows a struct only through projections and filters: any
 * other step may store a row or set it aside, and needs it whole.
 */
final class UnusedFields {
  private final Map<NodeId, Map<Integer, Set<String>>> unused = new HashMap<>();

  /** Takes the columns of each node that are used at all. */
  UnusedFields(PlanGraph plan, Function<PlanNode, BitSet> usedColumns) {
    plan.roots().forEach(root -> candidatesOf(root).clear());
    for (PlanNode node : plan.nodesFromRoots()) {
      if (readsOnlyWhatItNames(node)) {
        markInput(node, usedColumns.apply(node));
      } else {
        node.inputs().forEach(input -> candidatesOf(input).clear());
      }
    }
  }

  /** The names of a node's unused fields, by column. */
  Map<Integer, Set<String>> of(PlanNode node) {
    return Map.copyOf(candidatesOf(node));
  }

  private static boolean readsOnlyWhatItNames(PlanNode node) {
    if (node.inputs().size() != 1 || node.input().output().changes() != null) {
      return false;
    }
    return node.operation() instanceof Operation.Apply apply
        ? !node.keepsState()
            && !apply.lineage().opaque()
            && (projects(node) || node.effect(RowEffect.Filters.class).isPresent())
        : node.operation() instanceof Operation.Named;
  }

  private static boolean projects(PlanNode node) {
    return node.effect(RowEffect.Projects.class).isPresent();
  }

  private void markInput(PlanNode node, BitSet used) {
    PlanNode input = node.input();
    for (int column = 0; column < node.output().schema().size(); column++) {
      Lineage.Derivation derivation = node.derivation(0, column);
      // A projection drops a column that nothing reads, but a filter passes it on.
      if (derivation instanceof Lineage.Copy copy && (used.get(column) || !projects(node))) {
        fieldsOf(input, copy.column()).retainAll(fieldsOf(node, column));
      } else if (derivation instanceof Lineage.Computed computed && used.get(column)) {
        markRead(input, Stars.expand(computed.value(), input.output().schema()));
      }
    }
    if (node.operation() instanceof Operation.Apply apply) {
      apply
          .lineage()
          .reads()
          .forEach(read -> markRead(input, Stars.expand(read.value(), input.output().schema())));
    }
  }

  private void markRead(PlanNode input, Expression value) {
    StructType columns = input.output().schema();
    if (value instanceof Expression.Member member
        && member.base() instanceof Expression.ColumnReference column) {
      fieldsOf(input, columns.find(column.name())).removeIf(member.name()::equalsIgnoreCase);
    } else if (value instanceof Expression.ColumnReference column) {
      candidatesOf(input).remove(columns.find(column.name()));
    } else {
      value.children().forEach(child -> markRead(input, child));
    }
  }

  private Set<String> fieldsOf(PlanNode node, int column) {
    return candidatesOf(node).getOrDefault(column, new HashSet<>());
  }

  /** At first, every field of every struct. */
  private Map<Integer, Set<String>> candidatesOf(PlanNode node) {
    return unused.computeIfAbsent(
        node.id(),
        id -> {
          Map<Integer, Set<String>> fields = new HashMap<>();
          StructType columns = node.output().schema();
          for (int column = 0; column < columns.size(); column++) {
            if (columns.type(column) instanceof StructType struct) {
              fields.put(column, new HashSet<>(struct.names()));
            }
          }
          return fields;
        });
  }
}
