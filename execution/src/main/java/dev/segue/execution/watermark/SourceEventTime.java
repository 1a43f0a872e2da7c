package dev.segue.execution.watermark;

import static java.util.Objects.requireNonNull;

import dev.segue.execution.sequence.ActiveSource;
import dev.segue.execution.task.SurveyTask;
import dev.segue.execution.task.Task;
import dev.segue.execution.task.TaskRunner;
import dev.segue.execution.task.TimeProbe;
import dev.segue.model.connector.EventTime;
import dev.segue.model.connector.Projection;
import dev.segue.model.connector.Split;
import dev.segue.model.expression.Expression;
import dev.segue.model.expression.ExpressionPrinter;
import dev.segue.model.type.StructType;
import dev.segue.planner.analysis.ColumnPruner;
import dev.segue.planner.analysis.Fingerprints;
import dev.segue.planner.analysis.Lineage;
import dev.segue.planner.analysis.PlanNode;
import dev.segue.planner.analysis.Step;
import dev.segue.planner.binding.Rewritten;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How one watermark's time follows from one open source. */
public final class SourceEventTime implements EventTime {
  /** Surveys write no blocks, so their stage needs no number of its own. */
  private static final int SURVEY_STAGE = -1;

  private static final int TASKS_PER_THREAD = 8;

  private final ActiveSource source;
  private final TaskRunner runner;
  private final @Nullable TimeProbe probe;

  SourceEventTime(
      ActiveSource source,
      Step.Watermark watermark,
      @Nullable Expression traced,
      TaskRunner runner) {
    this.source = source;
    this.runner = runner;
    this.probe =
        traced == null
                || !isPredictable(traced, source.scan(), source.variables().values().keySet())
            ? null
            : new TimeProbe(
                watermark.key(),
                Rewritten.bind(traced, source.variables()),
                source.scan().all(),
                watermark.policy().maxAhead());
  }

  /** Whether a time depends on nothing but a source's row and some variables. */
  public static boolean isPredictable(Expression time, PlanNode.Scan scan, Set<String> variables) {
    return time.find(Expression.Variable.class).stream()
            .allMatch(variable -> variables.contains(variable.name()))
        && !Lineage.readsClock(time)
        && time.find(Expression.ColumnReference.class).stream()
            .allMatch(column -> scan.all().find(column.name()) >= 0);
  }

  Optional<TimeProbe> probe() {
    return Optional.ofNullable(probe);
  }

  @Override
  public boolean isPredictable() {
    return probe != null;
  }

  @Override
  public Optional<String> plainColumn() {
    StructType stored = source.scan().columns().schema();
    return probe != null
            && probe.time() instanceof Expression.ColumnReference column
            && stored.find(column.name()) >= 0
        ? Optional.of(stored.name(stored.find(column.name())))
        : Optional.empty();
  }

  @Override
  public Projection projection() {
    StructType all = source.scan().all();
    return new Projection(
        all,
        probe == null
            ? Set.of()
            : Set.copyOf(ColumnPruner.readBy(probe.time(), all).stream().boxed().toList()),
        false);
  }

  @Override
  public String fingerprint() {
    if (probe == null) {
      return "unknown";
    }
    Expression constant =
        probe
            .time()
            .transform(
                node ->
                    node instanceof Expression.Variable variable
                        ? requireNonNull(variable.value())
                        : node);
    return Fingerprints.of(
        ExpressionPrinter.print(constant) + source.scan().all() + source.scan().fingerprint());
  }

  @Override
  public List<Survey> survey(List<Split> splits) throws IOException {
    int each = splits.size() / (runner.parallelism() * TASKS_PER_THREAD) + 1;
    List<Task> tasks = new ArrayList<>();
    for (int from = 0; from < splits.size(); from += each) {
      tasks.add(
          new SurveyTask(
              source.scan().name(),
              List.copyOf(splits.subList(from, Math.min(splits.size(), from + each))),
              requireNonNull(probe)));
    }
    try {
      return tasks.isEmpty()
          ? List.of()
          : runner.run(SURVEY_STAGE, tasks).stream()
              .flatMap(report -> report.surveys().stream())
              .toList();
    } finally {
      runner.release(SURVEY_STAGE);
    }
  }
}
