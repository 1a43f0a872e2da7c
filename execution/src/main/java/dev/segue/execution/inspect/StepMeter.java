package dev.segue.execution.inspect;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.record.Overview;
import dev.segue.checkpoint.record.StateRecord;
import dev.segue.checkpoint.state.StateUpdate;
import dev.segue.execution.commit.Committer;
import dev.segue.execution.sequence.ActiveSource;
import dev.segue.execution.start.QueryContext;
import dev.segue.execution.state.StateVersions;
import dev.segue.execution.task.StepReport;
import dev.segue.execution.task.TaskReport;
import dev.segue.job.run.SourceStatus;
import dev.segue.job.run.StepStatus;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.option.Node;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.PartitionLag;
import dev.segue.spi.source.Source;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Keeps each step's rows in, out and held from batch to batch, and so a commit's {@link Overview}.
 */
public final class StepMeter {
  private static final String UNPUBLISHED = "committed rows wait for `publishEvery`";

  private final StepGraph graph;
  private final StateVersions state;
  private final Map<String, Node> definitions = new TreeMap<>();
  private final Map<String, Overview.Held> tables = new TreeMap<>();
  private final List<String> laterOutputs;
  private List<StepStatus> totals;
  private List<StepStatus> lastBatch = List.of();

  /** Counts on from what the checkpoint has. */
  public StepMeter(
      PlanGraph plan, QueryContext query, Committer committer, StateVersions state, Overview kept) {
    this.state = state;
    graph = new StepGraph(plan, query, committer);
    laterOutputs =
        committer.outputs().stream()
            .filter(output -> output.sink().publishesLater())
            .map(output -> Overview.stepOf(output.id()))
            .toList();
    for (PlanNode node : state.nodes()) {
      List<StateRecord.Table> stored = state.recordOf(node).tables();
      StoredStep.describe(node, query)
          .ifPresent(definition -> definitions.put(stored.get(0).folder(), definition));
      for (StateRecord.Table table : stored) {
        Overview.Held held = kept.tables().get(table.folder());
        if (held != null && table.version().rows() > 0) {
          tables.put(table.folder(), held);
        }
      }
    }
    totals = StepStatus.sum(kept.steps(), figuresOf(new TaskReport()));
  }

  /** Counts a batch, once the state has moved past it. */
  public void advance(TaskReport report) {
    for (PlanNode node : state.nodes()) {
      for (StateRecord.Table table : state.recordOf(node).tables()) {
        tables.put(table.folder(), heldIn(table, report.step(node.id())));
      }
    }
    lastBatch = figuresOf(report);
    totals = StepStatus.sum(totals, lastBatch);
  }

  /** The figures of the last batch alone. */
  public List<StepStatus> lastBatch() {
    return lastBatch;
  }

  /** What to commit, given the open sources. */
  public Overview overview(List<ActiveSource> sources) {
    return new Overview(
        totals.stream()
            .map(step -> laterOutputs.contains(step.id()) ? step.waitingFor(UNPUBLISHED) : step)
            .toList(),
        sources.stream().map(StepMeter::statusOf).toList(),
        new TreeMap<>(tables),
        definitions);
  }

  private Overview.Held heldIn(StateRecord.Table table, StepReport report) {
    StateTable schema = requireNonNull(table.schema());
    long rows = table.version().rows();
    if (schema.view().form() == TableView.Form.BLOCKS && rows > 0) {
      Overview.Held before = tables.get(table.folder());
      rows =
          Math.max(rows, (before == null ? 0 : before.rows()) + report.rowsAddedTo(schema.name()));
    }
    long expiry =
        report.table(schema.name()).stream()
            .mapToLong(StateUpdate.Result::nextExpiry)
            .min()
            .orElse(KeyValueStore.NEVER);
    return new Overview.Held(rows, expiry == KeyValueStore.NEVER ? null : expiry);
  }

  private List<StepStatus> figuresOf(TaskReport report) {
    List<StepStatus> steps = new ArrayList<>();
    graph
        .count(report)
        .forEach(
            (node, step) -> {
              Holdings held =
                  node.keepsState()
                      ? Holdings.of(state.recordOf(node), tables)
                      : new Holdings(0, null);
              steps.add(step.with(step.rowsIn(), step.rowsOut(), held.rows(), held.waitsFor()));
            });
    return steps;
  }

  private static SourceStatus statusOf(ActiveSource active) {
    Source source = active.source();
    Backlog backlog = source.backlog();
    List<PartitionLag> partitions = source.partitions();
    return new SourceStatus(
        active.scan().label(),
        partitions.isEmpty() ? source.describeOffset() : null,
        backlog.waiting(),
        backlog.unit(),
        partitions);
  }
}
