package dev.segue.execution.inspect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.checkpoint.record.StoredValue;
import dev.segue.execution.start.QueryContext;
import dev.segue.planner.binding.ReferenceRewriter;
import dev.segue.planner.binding.Scope;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.context.StepRequest;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.PlanPrinter;
import dev.segue.planner.graph.Step;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.step.Changes;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Values;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Enough of a step with one input to plan it again without its job, so that its operator can show
 * its state.
 *
 * @param changeKey null unless it takes a change stream
 * @param params those that it refers to
 * @param variables the types of the others that it refers to
 */
record StoredStep(
    Node properties,
    StructType columns,
    @Nullable StructType hidden,
    List<Integer> eventTimes,
    @Nullable Duration windowLength,
    @Nullable List<Integer> changeKey,
    OutputMode mode,
    Map<String, StoredValue> params,
    Map<String, DataType> variables) {

  /** Empty if the step's tables can be shown without its operator, or if it holds a secret. */
  static Optional<Node> describe(PlanNode node, QueryContext query) {
    Step step = node.step();
    if (requireNonNull(step.state()).tables().stream()
        .noneMatch(table -> table.view().form().needsOperator())) {
      return Optional.empty();
    }
    Scope scope = node.operation(Operation.Apply.class).scope();
    Map<String, Expression.Literal> params = new TreeMap<>(scope.params());
    params.keySet().retainAll(step.properties().variables());
    Map<String, DataType> variables = new TreeMap<>(scope.types());
    variables.keySet().retainAll(step.properties().variables());
    variables.keySet().removeAll(params.keySet());
    StreamType input = step.input(0);
    Node stored =
        NodeWriter.write(
            new StoredStep(
                asText(step.properties().asWritten()),
                input.schema(),
                input.hidden().size() == 0 ? null : input.hidden(),
                input.eventTimes().stream().sorted().toList(),
                input.windowLength(),
                input.changes() == null ? null : input.changes().key(),
                step.request().mode(),
                StoredValue.ofAll(params),
                variables));
    String text = PlanPrinter.flow(stored);
    return query.secrets().redact(text).equals(text) ? Optional.of(stored) : Optional.empty();
  }

  /** Plans it for a stored layout, with the variables as they were at a commit. */
  StepPlan plan(
      String step,
      @Nullable StateLayout layout,
      CommitRecord commit,
      PlannerContext planner,
      Resources resources) {
    Map<String, Expression.Literal> values = new HashMap<>();
    variables.forEach((name, type) -> values.put(name, new Expression.Literal(type, null)));
    values.put(Variables.BATCH_ID, new Expression.Literal(Primitive.BIGINT, commit.batchId()));
    commit.sequences().forEach(sequence -> values.putAll(StoredValue.literals(sequence.exports())));
    values.putAll(StoredValue.literals(commit.carried()));
    values.putAll(StoredValue.literals(params));
    StreamType input =
        StreamType.of(columns)
            .withColumns(
                columns, requireNonNullElse(hidden, StructType.EMPTY), Set.copyOf(eventTimes))
            .withWindowLength(windowLength)
            .withChanges(changeKey == null ? null : Changes.keyedBy(changeKey));
    Node bound =
        ReferenceRewriter.rewrite(
                properties,
                planner.catalog().step(step).propertiesType(),
                Optional.empty(),
                Scope.of(StoredValue.literals(params)).with(variables))
            .bind(new Variables(values));
    long now = Values.micros(planner.clock().instant());
    return planner.plan(
        new StepRequest(step, List.of(input), mode).withStored(layout),
        bound,
        () -> now,
        resources);
  }

  private static Node asText(Node node) {
    if (node instanceof Node.Entries map) {
      Map<String, Node> entries = new LinkedHashMap<>(map.entries());
      entries.replaceAll((key, value) -> asText(value));
      return new Node.Entries(entries, map.location());
    } else if (node instanceof Node.Items list) {
      return new Node.Items(
          list.items().stream().map(StoredStep::asText).toList(), list.location());
    }
    return node instanceof Node.Attached ? Node.scalar(PlanPrinter.flow(node)) : node;
  }
}
