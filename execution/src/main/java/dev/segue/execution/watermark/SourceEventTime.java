package dev.segue.execution.watermark;

import static java.util.Objects.requireNonNull;

import dev.segue.execution.sequence.ActiveSource;
import dev.segue.execution.task.SourceExpression;
import dev.segue.execution.task.SurveyTask;
import dev.segue.execution.task.Task;
import dev.segue.execution.task.TaskRunner;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.context.Fingerprints;
import dev.segue.planner.graph.SourceTrace;
import dev.segue.planner.graph.Substitution;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.source.EventTime;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.Split;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Computes one watermark's event time from the rows of one open source. */
final class SourceEventTime implements EventTime {
  /** Surveys write no blocks, so their stage needs no number of its own. */
  private static final int SURVEY_STAGE = -1;

  private static final int TASKS_PER_THREAD = 8;

  private final ActiveSource source;
  private final TaskRunner runner;
  private final @Nullable SourceExpression probe;

  SourceEventTime(ActiveSource source, SourceTrace trace, TaskRunner runner) {
    this.source = source;
    this.runner = runner;
    this.probe =
        trace
            .predictable(source.variables().values().keySet())
            .map(
                time ->
                    new SourceExpression(
                        Rewritten.bind(time, source.variables()), source.scan().all()))
            .orElse(null);
  }

  Optional<SourceExpression> probe() {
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
            && probe.value() instanceof Expression.ColumnReference column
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
            : Set.copyOf(Substitution.columnsOf(probe.value(), all).stream().boxed().toList()),
        false);
  }

  @Override
  public String fingerprint() {
    if (probe == null) {
      return "unknown";
    }
    Expression constant =
        probe
            .value()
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
              .flatMap(report -> report.results().stream())
              .map(Survey.class::cast)
              .toList();
    } finally {
      runner.release(SURVEY_STAGE);
    }
  }
}
