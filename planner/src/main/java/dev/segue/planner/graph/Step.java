package dev.segue.planner.graph;

import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.context.StepRequest;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.step.ChangePlan;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StreamType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A planned step, reduced to what tasks need to run it.
 *
 * @param distributions the kind of each input's distribution
 * @param state null if it keeps nothing between batches
 * @param copies for each output column, the column of the first input that it is, or -1
 * @param bounds the output columns that are a window's start or end
 * @param computesDeletes whether a projection over changes also computes the columns of a delete,
 *     where it can
 */
public record Step(
    NodeId id,
    StepRequest request,
    Rewritten properties,
    StreamType output,
    List<Class<? extends Distribution>> distributions,
    RowEffect effect,
    @Nullable StatePlan state,
    ChangePlan changes,
    List<Integer> copies,
    Map<Integer, WindowBound> bounds,
    boolean computesDeletes)
    implements RowStep {
  public String name() {
    return request.name();
  }

  public StreamType input(int index) {
    return request.inputs().get(index);
  }

  public boolean takes(int input, Class<? extends Distribution> kind) {
    return distributions.get(input) == kind;
  }

  public Step with(StepRequest replaced, @Nullable StatePlan kept) {
    return new Step(
        id,
        replaced,
        properties,
        output,
        distributions,
        effect,
        kept,
        changes,
        copies,
        bounds,
        computesDeletes);
  }

  public Step giving(StreamType replaced) {
    return new Step(
        id,
        request,
        properties,
        replaced,
        distributions,
        effect,
        state,
        changes,
        copies,
        bounds,
        computesDeletes);
  }

  public Step computingDeletes() {
    return new Step(
        id,
        request,
        properties,
        output,
        distributions,
        effect,
        state,
        changes,
        copies,
        bounds,
        true);
  }

  /** Whether its input's changes go on through it, though its operator knows nothing of them. */
  public boolean keepsChanges() {
    return output.changes() != null && changes.gives() == null;
  }

  /** Where it was written. */
  public Location location() {
    return properties.properties().location();
  }

  /** Says of an error which step it comes from. */
  public SegueException blame(SegueException error) {
    return error.location().isKnown() && error.detail().startsWith(name() + ": ")
        ? error
        : properties.explain(error.within(name()).at(location()));
  }
}
