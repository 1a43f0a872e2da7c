package dev.segue.planner.sql;

import static java.util.Objects.requireNonNull;

import dev.segue.job.StreamPlan;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.sql.syntax.Query;
import dev.segue.planner.sql.syntax.Statement;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Component;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One {@code select}, as a step of its first stream. Analysis turns it into ordinary steps, once
 * the columns are known.
 */
public final class SelectBlock {
  private final Statement statement;
  private final Query.Select select;
  private final Role role;

  /** Its other relations by position, each as a step's second input is written. */
  private final Map<Integer, Node> others;

  /** What takes a block's rows. */
  enum Role {
    /** A step, a sink, or a combination that takes its columns' names. */
    RESULT,
    /** Another {@code select}. */
    SUBQUERY,
    /** A union that has its names from an earlier member. */
    BY_POSITION
  }

  SelectBlock(Statement statement, Query.Select select, Role role, Map<Integer, Node> others) {
    this.statement = statement;
    this.select = select;
    this.role = role;
    this.others = others;
  }

  /** The block that a step stands for, if it does. */
  public static Optional<SelectBlock> in(Component step) {
    return step.properties() instanceof Node.Attached attached
            && attached.value() instanceof SelectBlock block
        ? Optional.of(block)
        : Optional.empty();
  }

  /** Its step, with each of its other streams replaced. */
  public Component withStreams(UnaryOperator<StreamPlan> change) {
    Map<Integer, Node> changed = new LinkedHashMap<>();
    others.forEach(
        (at, input) ->
            changed.put(
                at,
                input instanceof Node.Attached attached
                    ? new Node.Attached(
                        change.apply((StreamPlan) attached.value()), input.location())
                    : input));
    return new SelectBlock(statement, select, role, changed).asStep();
  }

  /** The node that gives its rows. */
  public PlanNode plan(PlanNode first, GraphBuilder graph) {
    Steps steps = new Steps(statement, graph);
    FromPlanner from =
        new FromPlanner(
            steps,
            relation ->
                others.containsKey(relation.at())
                    ? graph.input(requireNonNull(others.get(relation.at())))
                    : first);
    return new SelectPlanner(select, role, steps, from).plan();
  }

  Component asStep() {
    return new Component("sql", statement.attach(this, select.at()));
  }
}
