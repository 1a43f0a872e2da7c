package dev.segue.execution.sequence;

import dev.segue.execution.preview.Sample;
import dev.segue.execution.task.TaskRunner;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.spi.source.SourceContext;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The services and settings that are needed to open a source.
 *
 * @param written the plan before any rewrite, which the search for a history's end runs parts of
 * @param plan the plan that runs
 * @param finalEnd how far a final child reads in this run
 * @param mostRows a limit below the runner's, while a quota throttles batches
 * @param gaps takes the description of data that was passed over
 * @param sample null unless the run is a preview
 */
public record SourceHost(
    PlanGraph written,
    PlanGraph plan,
    PlannerContext planner,
    TaskRunner runner,
    String checkpoint,
    long epoch,
    SourceContext.End finalEnd,
    LongSupplier mostRows,
    Consumer<String> gaps,
    @Nullable Sample sample) {}
