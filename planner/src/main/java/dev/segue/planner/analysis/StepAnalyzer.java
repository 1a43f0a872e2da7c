package dev.segue.planner.analysis;

import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.model.connector.Resources;
import dev.segue.model.error.Location;
import dev.segue.model.error.SegueException;
import dev.segue.model.expression.Expression;
import dev.segue.model.plan.Component;
import dev.segue.model.tree.Node;
import dev.segue.model.type.Field;
import dev.segue.model.type.StructType;
import dev.segue.planner.binding.ReferenceRewriter;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.binding.Scope;
import dev.segue.planner.step.IfProperties;
import dev.segue.planner.step.LoopProperties;
import dev.segue.planner.step.StepDefinition;
import dev.segue.planner.step.StepInput;
import dev.segue.planner.step.StepPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Analyses lists of steps. One instance serves a plan, since it numbers them. */
final class StepAnalyzer {
  private final Surroundings surroundings;
  private final ControlAnalyzer control;
  private final Map<String, Integer> watermarksByOwner = new HashMap<>();
  private int nextId;
  private int nextRank;

  StepAnalyzer(Surroundings surroundings) {
    this.surroundings = surroundings;
    this.control = new ControlAnalyzer(this, surroundings);
  }

  List<Step> analyse(List<Component> written, StepInput input, Scope scope, Placement placement) {
    List<Step> steps = new ArrayList<>();
    for (Component component : written) {
      steps.add(analyse(component, outputOf(steps, input), scope, placement));
    }
    return steps;
  }

  static StepInput outputOf(List<Step> steps, StepInput input) {
    return steps.isEmpty() ? input : steps.get(steps.size() - 1).output();
  }

  /** Analyses aggregate expressions over all of a step's rows. */
  Step.Summarise summarise(
      String key, Map<String, Expression> values, StepInput input, Location location) {
    Aggregation aggregation =
        Aggregation.compile(
            List.copyOf(values.values()),
            input.schema(),
            input.hidden(),
            StructType.EMPTY,
            surroundings.environment(() -> 0));
    return new Step.Summarise(
        key, new LinkedHashMap<>(values), List.copyOf(aggregation.resultTypes()), input, location);
  }

  boolean keepsState(Component component) {
    return surroundings.catalog().steps().stream()
        .anyMatch(step -> step.name().equals(component.name()) && step.keepsState());
  }

  int nextId() {
    return nextId++;
  }

  private Step analyse(Component component, StepInput input, Scope scope, Placement placement) {
    String name = component.name();
    boolean isControl = name.equals(LoopProperties.NAME) || name.equals(IfProperties.NAME);
    StepDefinition<?> definition;
    try {
      definition = isControl ? null : surroundings.catalog().step(name);
    } catch (SegueException e) {
      throw e.at(component.location());
    }
    try {
      if (definition == null) {
        return name.equals(LoopProperties.NAME)
            ? control.loop(component.properties(), input, scope)
            : control.branch(component.properties(), input, scope);
      }
      return define(definition, component.properties(), input, scope, placement);
    } catch (SegueException e) {
      throw e.within(name).at(component.location());
    }
  }

  private Step define(
      StepDefinition<?> definition,
      Node written,
      StepInput input,
      Scope scope,
      Placement placement) {
    Node withParams =
        ReferenceRewriter.rewrite(written, definition.propertiesType(), Optional.empty(), scope)
            .properties();
    Rewritten properties =
        ReferenceRewriter.rewrite(
            written,
            definition.propertiesType(),
            definition.restType(withParams, surroundings.classLoader()),
            scope);
    if (definition.keepsState()) {
      placement.refuseState();
    }
    StepPlan plan;
    try (Resources resources = new Resources()) {
      plan =
          surroundings.plan(definition.name(), properties.properties(), input, () -> 0, resources);
    } catch (SegueException e) {
      throw properties.explain(e);
    }
    refuseRepeatedNames(plan.columns().output());
    return new Step.Defined(
        nextId(),
        definition.name(),
        properties,
        input,
        outputOf(plan, input),
        plan.columns(),
        roleOf(plan, properties, scope, placement));
  }

  private Step.Role roleOf(StepPlan plan, Rewritten properties, Scope scope, Placement placement) {
    if (plan instanceof StepPlan.Stateless stateless) {
      return new Step.Stateless(stateless.reach(), stateless.condition() != null);
    }
    if (plan instanceof StepPlan.Stateful stateful) {
      return new Step.Stateful(
          nextRank++, stateful.layout(), stateful.evicts(), stateful.operation().selectsRows());
    }
    for (String variable : properties.variables()) {
      if (!scope.params().containsKey(variable)) {
        throw new SegueException(
            "the variable `"
                + variable
                + "` cannot stand here, since state depends on the watermark's options. Use a constant or a param.");
      }
    }
    StepPlan.Watermark watermark = (StepPlan.Watermark) plan;
    String key =
        placement.owner() + "/" + watermarksByOwner.merge(placement.owner(), 1, Integer::sum);
    return new Step.Watermark(key, watermark.column(), watermark.policy());
  }

  private static StepInput outputOf(StepPlan plan, StepInput input) {
    StructType output = plan.columns().output();
    if (plan instanceof StepPlan.Stateful stateful) {
      return new StepInput(
          output,
          StructType.EMPTY,
          Set.copyOf(stateful.eventTimes()),
          input.delay(),
          input.aggregated() || !stateful.operation().selectsRows());
    }
    if (plan instanceof StepPlan.Watermark watermark) {
      return new StepInput(
          output,
          input.hidden(),
          Set.of(watermark.column()),
          watermark.policy().delay(),
          input.aggregated());
    }
    Set<Integer> eventTimes = new HashSet<>();
    for (int i = 0; i < output.size(); i++) {
      int source = -1;
      if (plan.columns().derivations().get(i) instanceof Expression.ColumnReference column) {
        source = input.schema().find(column.name());
      } else if (plan.columns().opaque()) {
        source = sameColumn(input.schema(), output.fields().get(i));
      }
      if (input.eventTimes().contains(source)) {
        eventTimes.add(i);
      }
    }
    return new StepInput(output, input.hidden(), eventTimes, input.delay(), input.aggregated());
  }

  /**
   * A column's position among others, or -1. A record's {@code LocalDateTime} may hold a timestamp
   * of either kind.
   */
  private static int sameColumn(StructType columns, Field column) {
    int index = columns.names().indexOf(column.name());
    boolean same =
        index >= 0
            && (columns.type(index).equals(column.type())
                || (columns.type(index).isTimestamp() && column.type().isTimestamp()));
    return same ? index : -1;
  }

  private static void refuseRepeatedNames(StructType columns) {
    Set<String> seen = new HashSet<>();
    for (String name : columns.names()) {
      if (!seen.add(name.toLowerCase(Locale.ROOT))) {
        throw new SegueException(
            "two columns would be named `" + name + "`. Give one of them another name.");
      }
    }
  }
}
