package dev.segue.execution.watermark;

import dev.segue.execution.sequence.ActiveSource;
import dev.segue.execution.sequence.SequentialUnionExecution;
import dev.segue.execution.task.TaskReport;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.step.Watermarks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds an input with no data whose watermark keeps a step with several inputs from going further.
 */
final class QuietInputs {
  /** The inputs of each stateful step that takes several streams. */
  private final List<List<Input>> meetings = new ArrayList<>();

  private record Input(List<StepWatermark> watermarks, List<SequentialUnionExecution> sequences) {
    long reached() {
      return watermarks.stream().mapToLong(StepWatermark::reached).min().orElseThrow();
    }

    List<ActiveSource> sources() {
      return sequences.stream().flatMap(sequence -> sequence.sources().stream()).toList();
    }
  }

  QuietInputs(
      PlanGraph plan,
      Map<NodeId, StepWatermark> watermarks,
      List<SequentialUnionExecution> sequences) {
    for (PlanNode node : plan.nodes(each -> each.keepsState() && each.inputs().size() > 1)) {
      meetings.add(
          node.inputs().stream()
              .map(PlanGraph::below)
              .map(
                  below ->
                      new Input(
                          below.nodes().stream()
                              .flatMap(each -> Stream.ofNullable(watermarks.get(each.id())))
                              .toList(),
                          below.operations(Operation.Sequence.class).stream()
                              .map(sequence -> sequences.get(sequence.index()))
                              .toList()))
              .filter(input -> !input.watermarks().isEmpty())
              .toList());
    }
  }

  /**
   * The sources of such an input, for people, given what a batch has read; null if there is none.
   */
  @Nullable String find(TaskReport batch) {
    for (List<Input> inputs : meetings) {
      long furthest = inputs.stream().mapToLong(Input::reached).max().orElse(Watermarks.NO_TIME);
      for (Input input : inputs) {
        List<ActiveSource> sources = input.sources();
        boolean isQuiet =
            !sources.isEmpty()
                && sources.stream()
                    .noneMatch(
                        source ->
                            source.hasBacklog() || batch.source(source.scan().name()).rows() > 0);
        if (isQuiet && input.reached() < furthest) {
          return sources.stream()
              .map(source -> source.scan().label())
              .collect(Collectors.joining(" and ", "the quiet ", ""));
        }
      }
    }
    return null;
  }
}
