package dev.segue.planner.analysis;

import dev.segue.job.StreamPlan;
import dev.segue.planner.binding.Scope;
import dev.segue.planner.context.Catalog;
import dev.segue.planner.graph.IfProperties;
import dev.segue.planner.graph.LoopProperties;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.sql.SelectBlock;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.OtherInput;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StepDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Analyses lists of steps, and finds the second input of those that have one. */
final class StepAnalyzer {
  private final StepPlanner planner;
  private final Catalog catalog;
  private final ControlAnalyzer control;
  private final TableAnalyzer tables;
  private final VersionedStreams versioned;
  private final BiFunction<StreamPlan, Placement, PlanNode> streams;

  StepAnalyzer(
      StepPlanner planner,
      Map<String, Node> namedTables,
      BiFunction<StreamPlan, Placement, PlanNode> streams) {
    this.planner = planner;
    this.catalog = planner.context().catalog();
    this.control = new ControlAnalyzer(this, planner);
    this.tables = new TableAnalyzer(this, planner, namedTables);
    this.versioned = new VersionedStreams(planner);
    this.streams = streams;
  }

  /** The node that gives an input's rows after some steps. */
  PlanNode analyse(List<Component> steps, PlanNode input, Scope scope, Placement placement) {
    PlanNode last = input;
    PlanNode before = input;
    Component previous = null;
    for (Component step : steps) {
      if (previous != null
          && last.inputs().equals(List.of(before))
          && DroppedColumns.areReadBy(step, last)) {
        before = analyse(step, before, scope, placement);
      } else {
        before = last;
        previous = step;
      }
      last = FieldTimes.withoutStale(analyse(previous, before, scope, placement), planner);
      last = AliasTracker.withPlainNames(last, planner);
    }
    return last;
  }

  UnionAnalyzer unions(Scope scope, Placement placement) {
    return new UnionAnalyzer(planner, new SqlGraph(this, planner, scope, placement));
  }

  boolean keepsState(Component step) {
    return catalog.findStep(step.name()).filter(StepDefinition::keepsState).isPresent();
  }

  private PlanNode analyse(Component step, PlanNode input, Scope scope, Placement placement) {
    Optional<SelectBlock> block = SelectBlock.in(step);
    if (block.isPresent()) {
      return block.get().plan(input, new SqlGraph(this, planner, scope, placement));
    }
    boolean isLoop = step.name().equals(LoopProperties.NAME);
    if (isLoop || step.name().equals(IfProperties.NAME)) {
      return blaming(
          step,
          () ->
              isLoop
                  ? control.loop(step.properties(), input, scope, placement)
                  : control.choice(step.properties(), input, scope, placement));
    }
    StepDefinition<?> definition;
    try {
      definition = catalog.step(step.name());
    } catch (SegueException e) {
      throw e.at(step.location());
    }
    List<Component> parts =
        blaming(step, () -> definition.expand(step.properties(), input.output()));
    if (!parts.isEmpty()) {
      return analyse(parts, input, scope, placement);
    }
    Optional<Node> other = catalog.otherInput(step);
    if (other.isPresent()
        && other.get() instanceof Node.Attached attached
        && attached.value() instanceof StreamPlan stream) {
      blaming(step, placement::requireState);
      // Analyse the other stream outside `blaming`, so that its errors are not attributed to this
      // step.
      List<PlanNode> inputs = List.of(input, streams.apply(stream, placement));
      return blaming(step, () -> define(step, inputs, scope, placement));
    }
    return blaming(
        step,
        () -> {
          if (definition.keepsState() || other.filter(Outline::isStream).isPresent()) {
            placement.requireState();
          }
          return define(
              step,
              other.isEmpty()
                  ? List.of(input)
                  : List.of(input, tables.analyse(other.get(), placement)),
              scope,
              placement);
        });
  }

  /** The rows of a stream in regular form, or of a static table. */
  PlanNode otherInput(Node written, Placement placement) {
    if (written instanceof Node.Attached attached
        && attached.value() instanceof StreamPlan stream) {
      return streams.apply(
          stream, blaming(new Component("join", written), placement::requireState));
    }
    return tables.analyse(written, placement);
  }

  PlanNode define(Component step, List<PlanNode> given, Scope scope, Placement placement) {
    List<PlanNode> inputs =
        given.size() == 2 && catalog.step(step.name()).takesEveryVersion()
            ? List.of(given.get(0), versioned.of(given.get(1)))
            : given;
    // The second input is a node of the graph now, so drop its definition from what tasks carry.
    Node properties =
        inputs.size() == 1
            ? step.properties()
            : ((Node.Entries) step.properties()).with(OtherInput.KEY, Node.scalar("input"));
    Component defined = new Component(step.name(), properties);
    PlanNode node = planner.plan(defined, inputs, scope, placement.owner(), placement.mode());
    if (node.keepsState() || node.effect(RowEffect.MarksEventTime.class).isPresent()) {
      placement.requireState();
    }
    List<PlanNode> adapted = new ChangeAdapters(planner).inputsOf(node, placement);
    return adapted.equals(inputs)
        ? node
        : planner.plan(defined, adapted, scope, placement.owner(), placement.mode());
  }

  private static <T> T blaming(Component step, Supplier<T> work) {
    try {
      return work.get();
    } catch (SegueException e) {
      throw e.within(step.name()).at(step.location());
    }
  }
}
