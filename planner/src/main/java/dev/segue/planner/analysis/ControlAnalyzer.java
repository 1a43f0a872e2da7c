package dev.segue.planner.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.cast.Coercion;
import dev.segue.planner.binding.ReferenceRewriter;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.binding.Scope;
import dev.segue.planner.graph.IfProperties;
import dev.segue.planner.graph.LoopProperties;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Summarise;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Analyses {@code loop} and {@code if}, the steps that hold other steps. */
final class ControlAnalyzer {
  private static final int MOST_WIDENINGS = 8;
  private static final Node NO_STEPS = new Node.Items(List.of(), Location.NOWHERE);

  private final StepAnalyzer steps;
  private final StepPlanner planner;

  ControlAnalyzer(StepAnalyzer steps, StepPlanner planner) {
    this.steps = steps;
    this.planner = planner;
  }

  PlanNode loop(Node written, PlanNode input, Scope scope, Placement placement) {
    Node.Entries keys = NodeReader.read(written, Node.Entries.class);
    // The body, the update and the condition see the loop's own variables; the rest does not.
    Node.Entries outer = keys.without("update").without("while");
    Rewritten properties =
        ReferenceRewriter.rewrite(
            keys.get("body") == null ? outer : outer.with("body", NO_STEPS),
            LoopProperties.class,
            Optional.empty(),
            scope);
    Node.Entries complete = (Node.Entries) properties.properties();
    for (String inner : List.of("body", "update", "while")) {
      Node value = keys.get(inner);
      complete = value == null ? complete : complete.with(inner, value);
    }
    LoopProperties loop = NodeReader.read(complete, LoopProperties.class);
    Map<String, DataType> types = new LinkedHashMap<>();
    loop.vars().forEach((name, initial) -> types.put(name, initial.type()));
    for (String name : loop.update().keySet()) {
      if (!types.containsKey(name)) {
        throw Names.unknown("loop variable", name, types.keySet()).within("update");
      }
    }
    // A variable's type and its update's type depend on each other, so repeat until they stop
    // widening.
    Set<String> settled = new HashSet<>();
    for (int round = 0; round < MOST_WIDENINGS; round++) {
      PlanNode start =
          planner.node(
              new Operation.BodyInput(), List.of(input), ChangeTypes.requirePlain(input.output()));
      Scope inner = scope.with(types);
      PlanNode end = body(loop, start, inner, placement, keys);
      ChangeTypes.requirePlain(end.output());
      Summarise update = end.operation(Summarise.class);
      Expression condition =
          loop.condition() == null ? null : condition("while", loop.condition(), inner, keys);
      if (!widen(types, update, settled)) {
        return planner.after(
            end,
            new Operation.Loop(start.id(), properties, types, update, condition, loop.feedback()));
      }
    }
    throw new SegueException(
        "the types of the variables keep changing: "
            + types
            + ". Cast each update to the type that it should have.");
  }

  /** A loop's steps, and then its update. */
  private PlanNode body(
      LoopProperties loop, PlanNode start, Scope inner, Placement placement, Node.Entries keys) {
    PlanNode rows =
        steps.analyse(Component.listOf(loop.body()), start, inner, placement.inside("a loop"));
    if (loop.feedback()) {
      StructType takes = start.output().schema();
      StructType gives = rows.output().schema();
      if (!SchemaMerger.fits(gives, takes) || gives.size() != takes.size()) {
        throw new SegueException(
                "with `feedback`, the body must give the columns that it takes. Cast or drop the others.")
            .withNote("It takes: " + takes.toDdl())
            .withNote("It gives: " + gives.toDdl());
      }
      rows = planner.reshape(rows, start.output());
    }
    Location updateAt = requireNonNullElse(keys.get("update"), keys).location();
    try {
      Map<String, Expression> values = new LinkedHashMap<>();
      loop.update()
          .forEach((name, value) -> values.put(name, ReferenceRewriter.type(value, inner)));
      return planner.summarise(rows, values, updateAt);
    } catch (SegueException e) {
      throw e.within("update").at(updateAt);
    }
  }

  /** Widens each variable to hold its update, and returns whether any changed. */
  private static boolean widen(Map<String, DataType> types, Summarise update, Set<String> settled) {
    boolean changed = false;
    int index = 0;
    for (String name : update.values().keySet()) {
      DataType before = requireNonNull(types.get(name));
      DataType updated = update.types().get(index++);
      DataType common =
          Coercion.common(before, updated)
              .filter(type -> !mixesTextAndNumber(before, updated))
              .orElseThrow(
                  () ->
                      new SegueException(
                              "the variable `"
                                  + name
                                  + "` starts as "
                                  + before
                                  + ", but its update is "
                                  + updated)
                          .at(update.location()));
      if (common.equals(before) || (settled.contains(name) && common instanceof DecimalType)) {
        continue;
      }
      // Decimal arithmetic gains digits in each round, so the type would never stop widening by
      // itself.
      if (before instanceof DecimalType narrow && common instanceof DecimalType wide) {
        common =
            narrow.scale() == wide.scale()
                ? new DecimalType(DecimalType.MAX_PRECISION, wide.scale())
                : Primitive.DOUBLE;
        settled.add(name);
      }
      types.put(name, common);
      changed = true;
    }
    return changed;
  }

  private static boolean mixesTextAndNumber(DataType a, DataType b) {
    return (a == Primitive.STRING && b.isNumeric()) || (a.isNumeric() && b == Primitive.STRING);
  }

  PlanNode choice(Node written, PlanNode input, Scope scope, Placement placement) {
    IfProperties properties = NodeReader.read(written, IfProperties.class);
    Expression condition =
        condition("condition", properties.condition(), scope, (Node.Entries) written);
    PlanNode start =
        planner.after(
            new ChangeAdapters(planner).whole(input, null, written.location(), placement),
            new Operation.BodyInput());
    PlanNode then =
        steps.analyse(
            Component.listOf(properties.then()), start, scope, placement.inside("an `if`"));
    PlanNode otherwise =
        steps.analyse(
            Component.listOf(properties.otherwise()), start, scope, placement.inside("an `if`"));
    Map<String, StreamType> outputs = new LinkedHashMap<>();
    outputs.put("then", then.output());
    outputs.put("else", otherwise.output());
    StreamType output =
        ChangeTypes.ofBranches(
            then.output(),
            otherwise.output(),
            SchemaMerger.of(outputs, "Both branches must give the same columns."));
    return planner.node(
        new Operation.Choice(start.id(), condition, written.location()),
        List.of(planner.reshape(then, output), planner.reshape(otherwise, output)),
        output);
  }

  private Expression condition(String key, Expression written, Scope scope, Node.Entries keys) {
    try {
      for (Expression.ColumnReference column : written.find(Expression.ColumnReference.class)) {
        if (!Volatility.namesClock(column.name())) {
          throw new SegueException(
              "the condition is on variables alone, but `"
                  + column.name()
                  + "` is a column. A variable is written `$"
                  + column.name()
                  + "`.");
        }
      }
      Expression typed = ReferenceRewriter.type(written, scope);
      new ExpressionCompiler(StructType.EMPTY, planner.context().environment(() -> 0))
          .compileCondition(typed);
      return typed;
    } catch (SegueException e) {
      throw e.within(key).at(requireNonNullElse(keys.get(key), keys).location());
    }
  }
}
