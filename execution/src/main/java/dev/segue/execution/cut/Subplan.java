package dev.segue.execution.cut;

import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.SourceTrace;
import dev.segue.planner.graph.Step;
import dev.segue.planner.graph.Summarise;
import dev.segue.planner.optimizer.ColumnPruner;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StreamType;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One source of a sequence's child, with the steps that turn its rows into the sequence's rows.
 *
 * @param rows the node that gives those
 */
public record Subplan(PlanNode rows) {
  /** One for each source of a child. They leave its exports out. */
  public static List<Subplan> of(PlanNode child) {
    PlanGraph whole = PlanGraph.below(child);
    return whole.nodes(Operation.Scan.class).stream()
        .map(
            scan -> {
              Set<NodeId> path =
                  whole.downstream(scan).stream().map(PlanNode::id).collect(Collectors.toSet());
              return new Subplan(child)
                  .transform(
                      node ->
                          node.operation() instanceof Operation.Union && path.contains(node.id())
                              ? node.withInputs(
                                  node.inputs().stream()
                                      .filter(member -> path.contains(member.id()))
                                      .toList())
                              : isExport(node, whole) ? node.input() : node);
            })
        .toList();
  }

  public Operation.Scan scan() {
    return graph().operations(Operation.Scan.class).get(0);
  }

  public StreamType output() {
    return rows.output();
  }

  /** The steps that definitions give, in order. */
  public List<Step> steps() {
    return streamNodes()
        .filter(node -> node.operation() instanceof Operation.Apply)
        .map(PlanNode::step)
        .toList();
  }

  /** Whether what becomes of a row depends on no other row. */
  public boolean worksRowByRow() {
    return streamNodes().noneMatch(node -> node.operation() instanceof Operation.Loop)
        && steps().stream().allMatch(step -> step.takes(0, Distribution.Anywhere.class));
  }

  /** The variables that its steps refer to. */
  public Set<String> variables() {
    Set<String> names = new HashSet<>();
    steps().forEach(step -> names.addAll(step.properties().variables()));
    graph()
        .operations(Operation.Choice.class)
        .forEach(
            choice ->
                choice
                    .condition()
                    .find(Expression.Variable.class)
                    .forEach(each -> names.add(each.name())));
    return names;
  }

  /** This without the filters that refer to any but the given variables. */
  public Subplan withoutFiltersBeyond(Set<String> variables) {
    return transform(
        node ->
            node.effect(RowEffect.Filters.class).isPresent()
                    && !variables.containsAll(node.step().properties().variables())
                ? node.input()
                : node);
  }

  /** The expression over the source's row that gives an output column, if that can be known. */
  @Nullable Expression trace(int column) {
    return SourceTrace.of(rows, column).get(0).expression();
  }

  /** This plan, reading and computing no more than some output columns need. */
  Subplan select(Collection<Integer> columns, PlannerContext planner) {
    return new Subplan(ColumnPruner.prune(rows, columns, planner));
  }

  PlanGraph graph() {
    return PlanGraph.below(rows);
  }

  private Stream<PlanNode> streamNodes() {
    return graph().nodes().stream().filter(node -> !node.output().bounded());
  }

  private Subplan transform(UnaryOperator<PlanNode> change) {
    return new Subplan(graph().transform(change).roots().get(0));
  }

  private static boolean isExport(PlanNode node, PlanGraph child) {
    return node.operation() instanceof Summarise
        && child.consumers(node).stream()
            .noneMatch(consumer -> consumer.operation() instanceof Operation.Loop);
  }
}
