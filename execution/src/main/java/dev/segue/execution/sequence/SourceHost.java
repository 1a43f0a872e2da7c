package dev.segue.execution.sequence;

import dev.segue.execution.task.TaskRunner;
import dev.segue.model.connector.Projection;
import dev.segue.model.connector.SourceContext;
import dev.segue.planner.analysis.PlanNode;
import dev.segue.planner.analysis.Surroundings;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What opening a source takes.
 *
 * @param finalEnd how far a final child reads in this run
 * @param gaps takes the description of data that was passed over
 */
public record SourceHost(
    PlanNode plan,
    Surroundings surroundings,
    TaskRunner runner,
    Map<String, Projection> projections,
    String checkpoint,
    long epoch,
    SourceContext.End finalEnd,
    Consumer<String> gaps) {}
