package dev.segue.execution.inspect;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.record.Overview;
import dev.segue.execution.commit.Committer;
import dev.segue.execution.stage.StaticTables;
import dev.segue.execution.start.QueryContext;
import dev.segue.execution.task.StepReport;
import dev.segue.execution.task.TaskReport;
import dev.segue.job.run.StepStatus;
import dev.segue.job.run.StepStatus.Role;
import dev.segue.planner.context.Secrets;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.PlanPrinter;
import dev.segue.planner.graph.Step;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.OtherInput;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The nodes of a plan that people know from their job, without those that only pass rows on. */
final class StepGraph {
  private static final int LONGEST_DETAIL = 80;

  private final QueryContext query;
  private final Committer committer;
  private final Map<PlanNode, StepStatus> shown = new LinkedHashMap<>();

  /** For each node, the ids of the shown nodes that its rows come from: its own, if it is shown. */
  private final Map<NodeId, List<String>> origins = new HashMap<>();

  private final Map<String, Integer> ranks = new HashMap<>();

  StepGraph(PlanGraph plan, QueryContext query, Committer committer) {
    this.query = query;
    this.committer = committer;
    for (PlanNode node : plan.nodes()) {
      List<String> inputs =
          node.inputs().stream()
              .flatMap(input -> requireNonNull(origins.get(input.id())).stream())
              .distinct()
              .toList();
      StepStatus status = describe(node, inputs);
      origins.put(node.id(), status == null ? inputs : List.of(status.id()));
      if (status != null) {
        shown.put(node, status);
      }
    }
  }

  /** Each shown node, inputs first, with the rows that went in and out in a batch. */
  Map<PlanNode, StepStatus> count(TaskReport report) {
    Map<PlanNode, StepStatus> counted = new LinkedHashMap<>();
    Map<String, Long> given = new HashMap<>();
    shown.forEach(
        (node, status) -> {
          StepReport step = report.step(node.id());
          long out =
              switch (status.role()) {
                case SOURCE -> report.source(node.operation(Operation.Scan.class).name()).rows();
                case TABLE -> report.source(StaticTables.sourceName(node)).rows();
                case SEQUENCE, UNION ->
                    status.inputs().stream().mapToLong(id -> given.getOrDefault(id, 0L)).sum();
                case STEP -> step.rowsOut();
                case OUTPUT -> report.sink(node.operation(Operation.Write.class).id()).rows();
              };
          given.put(status.id(), out);
          counted.put(
              node, status.with(status.role() == Role.STEP ? step.rowsIn() : out, out, 0, null));
        });
    return counted;
  }

  private @Nullable StepStatus describe(PlanNode node, List<String> inputs) {
    Operation operation = node.operation();
    if (operation instanceof Operation.Scan scan) {
      String name = scan.name().contains("#") ? null : scan.name();
      return status(
          "source " + scan.name(), Role.SOURCE, scan.definition().name(), name, "", inputs, null);
    } else if (operation instanceof Operation.TableScan table) {
      return status(
          ranked("table"),
          Role.TABLE,
          table.source().definition().name(),
          null,
          "static table",
          inputs,
          null);
    } else if (operation instanceof Operation.Sequence sequence && sequence.children().size() > 1) {
      return status(
          ranked("followedBy"), Role.SEQUENCE, "followedBy", null, "", inputs, sequence.index());
    } else if (operation instanceof Operation.Union) {
      return status(ranked("union"), Role.UNION, "union", null, "", inputs, null);
    } else if (operation instanceof Operation.Apply apply) {
      Step step = apply.step();
      String name = step.state() == null ? null : step.state().name();
      return status(
          ranked((apply.owner() + " " + step.name()).strip()),
          Role.STEP,
          step.name(),
          name,
          propertiesOf(step),
          inputs,
          null);
    } else if (operation instanceof Operation.Write write) {
      String kind = write.output().to().name();
      String destination = committer.output(write.id()).sink().description();
      return status(
          Overview.stepOf(write.id()),
          Role.OUTPUT,
          kind,
          write.output().name().isEmpty() ? null : write.output().name(),
          destination.startsWith(kind) ? destination.substring(kind.length()).strip() : destination,
          inputs,
          null);
    }
    return null;
  }

  private String ranked(String kind) {
    return kind + " " + ranks.merge(kind, 1, Integer::sum);
  }

  /** As the plan shows them, less what the graph itself does. */
  private String propertiesOf(Step step) {
    Node properties = step.properties().asWritten();
    if (properties instanceof Node.Entries keys) {
      properties = keys.without(OtherInput.KEY).without("name");
    }
    Class<?> type = query.planner().catalog().step(step.name()).propertiesType();
    String text = PlanPrinter.flow(Secrets.mask(properties, type));
    return properties instanceof Node.Entries ? text.substring(1, text.length() - 1) : text;
  }

  private StepStatus status(
      String id,
      Role role,
      String step,
      @Nullable String name,
      String detail,
      List<String> inputs,
      @Nullable Integer sequence) {
    String safe = query.secrets().redact(detail).replace('\n', ' ');
    String brief =
        safe.codePointCount(0, safe.length()) <= LONGEST_DETAIL
            ? safe
            : safe.substring(0, safe.offsetByCodePoints(0, LONGEST_DETAIL)) + "...";
    return new StepStatus(id, role, step, name, brief, inputs, sequence, 0, 0, 0, null);
  }
}
