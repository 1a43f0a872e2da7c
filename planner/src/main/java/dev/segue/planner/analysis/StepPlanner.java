package dev.segue.planner.analysis;

import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.planner.binding.ReferenceRewriter;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.binding.Scope;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.context.StepRequest;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Reshape;
import dev.segue.planner.graph.Step;
import dev.segue.planner.graph.Summarise;
import dev.segue.planner.graph.WindowBound;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the nodes of one plan. For a step, it asks the definition and works out the output's type.
 */
public final class StepPlanner {
  private final PlannerContext context;
  private final NodeId.Allocator ids = new NodeId.Allocator();

  public StepPlanner(PlannerContext context) {
    this.context = context;
  }

  /** The node of a step that a definition gives. */
  public PlanNode plan(
      Component step, List<PlanNode> inputs, Scope scope, String owner, OutputMode mode) {
    StepDefinition<?> definition = context.catalog().step(step.name());
    Node withParams =
        ReferenceRewriter.rewrite(
                step.properties(), definition.propertiesType(), Optional.empty(), scope)
            .properties();
    Rewritten properties =
        ReferenceRewriter.rewrite(
            step.properties(),
            definition.propertiesType(),
            definition.restType(withParams, context.classLoader()),
            scope,
            // A step with two inputs resolves its names against both.
            inputs.size() == 1 ? inputs.get(0).output() : StreamType.of(StructType.EMPTY));
    StepRequest request =
        new StepRequest(step.name(), inputs.stream().map(PlanNode::output).toList(), mode);
    StepPlan plan = inspect(request, properties);
    refuseRepeatedNames(plan.lineage().output());
    requireRunnable(plan, request.inputs());
    if (plan.rows() instanceof RowEffect.MarksEventTime) {
      requireParamsOnly(properties, scope, "the watermark's options");
    } else if (definition.takesOnlyParams(step.properties())) {
      requireParamsOnly(properties, scope, "this step's properties");
    }
    return nodeOf(plan, request, properties, inputs, scope, owner);
  }

  /**
   * A step's node anew, over inputs with the same columns, and asked for every version. An
   * aggregate has a step of its own for that.
   */
  PlanNode planForEveryVersion(Operation.Apply apply, List<PlanNode> inputs) {
    Step step = apply.step();
    String name = step.request().name();
    StepRequest request =
        step.request()
            .forEveryVersion(
                name.equals("aggregate") ? "aggregateVersions" : name,
                inputs.stream().map(PlanNode::output).toList());
    StepPlan plan = inspect(request, step.properties());
    return nodeOf(plan, request, step.properties(), inputs, apply.scope(), apply.owner());
  }

  private StepPlan inspect(StepRequest request, Rewritten properties) {
    try {
      return context.inspect(request, properties.properties());
    } catch (SegueException e) {
      throw properties.explain(e);
    }
  }

  private PlanNode nodeOf(
      StepPlan plan,
      StepRequest request,
      Rewritten properties,
      List<PlanNode> inputs,
      Scope scope,
      String owner) {
    NodeId id = ids.next();
    StreamType output =
        outputOf(plan, request.inputs())
            .withAliases(AliasTracker.after(plan, request.inputs()))
            .withWindowLength(windowLengthOf(plan, request.inputs()))
            .withChanges(ChangeTypes.ofStep(plan, request.inputs()));
    List<Class<? extends Distribution>> distributions =
        plan.distributions().stream()
            .<Class<? extends Distribution>>map(Distribution::getClass)
            .toList();
    return new PlanNode(
        id,
        new Operation.Apply(
            new Step(
                id,
                request,
                properties,
                output,
                distributions,
                plan.rows(),
                plan.state(),
                plan.changes(),
                copiesOf(plan.lineage()),
                WindowBound.in(plan.lineage(), request.inputs().get(0)),
                false),
            plan.lineage(),
            scope,
            owner),
        inputs,
        output);
  }

  PlannerContext context() {
    return context;
  }

  PlanNode node(Operation operation, List<PlanNode> inputs, StreamType output) {
    return new PlanNode(ids.next(), operation, inputs, output);
  }

  /** A node that gives its input's columns. */
  PlanNode after(PlanNode input, Operation operation) {
    return node(operation, List.of(input), input.output());
  }

  /** A node's rows with other columns, which match by name. */
  PlanNode reshape(PlanNode input, StreamType output) {
    return input.output().equals(output)
        ? input
        : node(Reshape.byName(input.output(), output), List.of(input), output);
  }

  /** A node's rows with the same columns under other names. */
  PlanNode rename(PlanNode input, StreamType output) {
    List<Integer> sources = IntStream.range(0, output.all().size()).boxed().toList();
    return node(
        new Reshape(input.output().all(), output.all(), sources, Map.of()), List.of(input), output);
  }

  PlanNode withoutHidden(PlanNode input) {
    return reshape(input, input.output().withHidden(StructType.EMPTY));
  }

  /** A node that aggregates all of its input's rows, and passes them on. */
  PlanNode summarise(PlanNode input, Map<String, Expression> values, Location location) {
    StreamType rows = input.output();
    Aggregation aggregation =
        Aggregation.compile(
            List.copyOf(values.values()),
            rows.schema(),
            rows.hidden(),
            StructType.EMPTY,
            context.environment(() -> 0));
    NodeId id = ids.next();
    return new PlanNode(
        id,
        new Summarise(
            id,
            new LinkedHashMap<>(values),
            List.copyOf(aggregation.resultTypes()),
            rows,
            location),
        List.of(input),
        rows);
  }

  private static List<Integer> copiesOf(Lineage lineage) {
    return lineage.derivations().stream()
        .map(each -> each instanceof Lineage.Copy copy && copy.input() == 0 ? copy.column() : -1)
        .toList();
  }

  private static StreamType outputOf(StepPlan plan, List<StreamType> inputs) {
    StreamType first = inputs.get(0);
    StatePlan state = plan.state();
    StreamType output =
        first.withColumns(
            plan.lineage().output(), state == null ? first.hidden() : StructType.EMPTY, Set.of());
    if (plan.rows() instanceof RowEffect.MarksEventTime mark) {
      return output.withWatermark(Set.of(mark.column()), mark.policy().delay());
    }
    Set<Integer> eventTimes = copiedEventTimes(plan.lineage(), inputs);
    eventTimes.addAll(state == null ? Set.of() : state.eventTimes());
    if (plan.rows() instanceof RowEffect.AddsWindow window) {
      eventTimes.add(window.column());
    }
    output =
        output.withWatermark(
            eventTimes, Collections.max(inputs.stream().map(StreamType::delay).toList()));
    if (first.changes() != null
        && plan.changes().takes().containsKey(0)
        && plan.changes().gives() == null) {
      // Each row that a step makes of changes is final, though an aggregate gave them.
      return StreamType.of(output.schema())
          .withHidden(output.hidden())
          .withWatermark(eventTimes, output.delay());
    }
    return plan.rows() instanceof RowEffect.Aggregates
            || inputs.stream().anyMatch(StreamType::aggregated)
        ? output.asAggregated()
        : output;
  }

  private static @Nullable Duration windowLengthOf(StepPlan plan, List<StreamType> inputs) {
    if (plan.rows() instanceof RowEffect.AddsWindow window) {
      StreamType windows =
          inputs
              .get(0)
              .withColumns(plan.lineage().output(), StructType.EMPTY, Set.of(window.column()))
              .withWindowLength(window.length());
      return StreamType.longestWindow(List.of(inputs.get(0), windows));
    }
    return plan.rows() instanceof RowEffect.Aggregates && plan.state() != null
        ? plan.state().windowLength()
        : StreamType.longestWindow(inputs);
  }

  /** A user's code is trusted to keep a column whose name and type it keeps. */
  private static Set<Integer> copiedEventTimes(Lineage lineage, List<StreamType> inputs) {
    Set<Integer> eventTimes = new HashSet<>();
    for (int column = 0; column < lineage.output().size(); column++) {
      if (lineage.derivations().get(column) instanceof Lineage.Copy copy
          && inputs.get(copy.input()).eventTimes().contains(copy.column())) {
        eventTimes.add(column);
      } else if (lineage.derivations().get(column) instanceof Lineage.Computed computed
          && inputs.get(0).isEventTime(computed.value())) {
        eventTimes.add(column);
      }
    }

    if (lineage.opaque()) {
      StreamType first = inputs.get(0);
      for (int column : first.eventTimes()) {
        int kept = lineage.output().names().indexOf(first.schema().name(column));
        // A record's LocalDateTime may hold a timestamp of either kind.
        if (kept >= 0
            && (lineage.output().type(kept).isTimestamp()
                ? first.schema().type(column).isTimestamp()
                : lineage.output().type(kept).equals(first.schema().type(column)))) {
          eventTimes.add(kept);
        }
      }
    }
    return eventTimes;
  }

  /** Refuses a definition's plan if no stage could run it. */
  private static void requireRunnable(StepPlan plan, List<StreamType> inputs) {
    if (plan.distributions().size() != inputs.size()) {
      throw new SegueException(
          "its plan has "
              + plan.distributions().size()
              + " distributions for "
              + inputs.size()
              + " inputs");
    }
    for (int input = 0; input < inputs.size(); input++) {
      Distribution distribution = plan.distributions().get(input);
      boolean isLocal =
          distribution instanceof Distribution.Anywhere
              || distribution instanceof Distribution.Single;
      if (distribution instanceof Distribution.Broadcast) {
        if (input == 0 || !inputs.get(input).bounded()) {
          throw new SegueException("`with` must be a static table, but is a stream");
        }
      } else if (plan.state() == null
          ? input > 0 || !isLocal
          : isLocal || (input > 0 && distribution instanceof Distribution.KeysOnly)) {
        throw new SegueException(
            "its plan cannot take input "
                + input
                + " as "
                + distribution.getClass().getSimpleName()
                + (plan.state() == null ? " without state" : " with state"));
      } else if (input > 0 && inputs.get(input).bounded()) {
        throw new SegueException(
            "`with` must be a stream, such as {stream: NAME}, but is a static table");
      }
    }
  }

  private static void requireParamsOnly(Rewritten properties, Scope scope, String what) {
    for (String variable : properties.variables()) {
      if (!scope.params().containsKey(variable)) {
        throw new SegueException(
            "the variable `"
                + variable
                + "` cannot stand here, since state depends on "
                + what
                + ". Use a constant or a param.");
      }
    }
  }

  private static void refuseRepeatedNames(StructType columns) {
    Set<String> seen = new HashSet<>();
    for (Field field : columns.fields()) {
      if (!seen.add(field.name().toLowerCase(Locale.ROOT))) {
        throw new SegueException(
            "two columns would be named `" + field.name() + "`. Give one of them another name.");
      }
    }
  }
}
