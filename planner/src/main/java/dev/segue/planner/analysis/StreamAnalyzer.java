package dev.segue.planner.analysis;

import static java.util.Objects.requireNonNull;

import dev.segue.job.Output;
import dev.segue.job.StreamPlan;
import dev.segue.planner.binding.Scope;
import dev.segue.planner.graph.LoopProperties;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.Scalars;
import dev.segue.spi.sink.OutputMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns a job's outline into a graph: its outputs, its named streams and its unions. */
public final class StreamAnalyzer {
  private final Outline outline;
  private final StepPlanner planner;
  private final StepAnalyzer steps;
  private final SequenceAnalyzer sequences;
  private final Map<String, Shared> shared = new HashMap<>();

  /** A named stream's node, and the mode of the first output that read it. */
  private record Shared(PlanNode node, OutputMode mode) {}

  private StreamAnalyzer(Outline outline, StepPlanner planner, RestoredSchemas restored) {
    this.outline = outline;
    this.planner = planner;
    steps = new StepAnalyzer(planner, outline.tables(), this::stream);
    sequences = new SequenceAnalyzer(steps, planner, restored);
  }

  /** The plan of a job as it is written. Its roots write the outputs, in order. */
  public static PlanGraph analyse(Outline outline, StepPlanner planner, RestoredSchemas restored) {
    StreamAnalyzer analyzer = new StreamAnalyzer(outline, planner, restored);
    List<PlanNode> roots = new ArrayList<>();
    for (String id : outline.outputIds()) {
      roots.add(analyzer.output(id, outline.job().outputs().get(roots.size())));
    }
    PlanGraph plan =
        ChangeAdapters.timeDeletes(
            new ChangeAdapters(planner).settleVersions(new PlanGraph(roots)));
    refuseRepeatedCarriedNames(plan, analyzer.sequences.allVariables());
    refuseRepeatedStateNames(plan);
    return plan;
  }

  private PlanNode output(String id, Output output) {
    Placement placement = new Placement(id.isEmpty() ? "" : "@" + id, output.mode(), null);
    PlanNode rows = FieldTimes.withoutCopies(stream(outline.output(id), placement), planner);
    if (output.mode() == OutputMode.COMPLETE && !rows.output().aggregated()) {
      SegueException error =
          new SegueException(
              "`outputMode: complete` needs an `aggregate`. Use `outputMode: append`.");
      throw output.name().isEmpty()
          ? error
          : error.within(output.name()).at(output.to().location());
    }
    return new ChangeAdapters(planner).write(new Operation.Write(id, output), rows, placement);
  }

  private PlanNode stream(StreamPlan stream, Placement enclosing) {
    String name = requireNonNull(stream.name());
    Placement placement = name.isEmpty() ? enclosing : enclosing.ownedBy(name);
    PlanNode input;
    if (stream.input() instanceof StreamPlan.Reference reference) {
      input = named(reference.name(), stream.location(), placement);
    } else if (stream.input() instanceof StreamPlan.Union union) {
      input =
          steps
              .unions(sequences.jobScope(), placement)
              .ofStreams(union, stream.location(), member -> stream(member, placement));
    } else {
      input =
          sequences.analyse(
              stream, outline.indexOf((StreamPlan.FollowedBy) stream.input()), placement);
    }
    return planner.withoutHidden(
        steps.analyse(stream.steps(), input, sequences.jobScope(), placement));
  }

  private PlanNode named(String name, Location usedAt, Placement placement) {
    Shared known = shared.get(name);
    if (known == null) {
      PlanNode rows =
          stream(
              outline.stream(name),
              Outline.isPositional(name) ? placement : placement.ownedBy(name));
      known = new Shared(planner.after(rows, new Operation.Named(name, null)), placement.mode());
      shared.put(name, known);
    } else if (known.mode() != placement.mode() && known.node().output().aggregated()) {
      throw new SegueException(
              "the stream `"
                  + name
                  + "` has an aggregate, and is read in `outputMode: "
                  + Scalars.spell(known.mode())
                  + "` and in `outputMode: "
                  + Scalars.spell(placement.mode())
                  + "`.")
          .withNote("Give its outputs one mode, or move the aggregate into each of them.")
          .at(usedAt);
    }
    return known.node();
  }

  private static void refuseRepeatedCarriedNames(PlanGraph plan, Scope others) {
    Scope names = others;
    // A nested sequence's steps are analysed once for each child, but are one loop.
    Set<Node> seen = new HashSet<>();
    for (Operation.Loop loop : plan.operations(Operation.Loop.class)) {
      Node written = loop.properties().properties();
      if (!NodeReader.read(written, LoopProperties.class).carry()) {
        continue;
      }
      for (String name : loop.types().keySet()) {
        if (names.types().containsKey(name)
            && !(written.location().isKnown() && seen.contains(written))) {
          throw new SegueException(
                  "loop: the carried variable `"
                      + name
                      + "` has the name of another. Carried names are unique in a job, since the checkpoint keeps them.")
              .at(written.location());
        }
      }
      if (seen.add(written)) {
        names = names.with(loop.types());
      }
    }
  }

  private static void refuseRepeatedStateNames(PlanGraph plan) {
    Set<String> names = new HashSet<>();
    for (PlanNode node : plan.nodes(PlanNode::keepsState)) {
      String name = requireNonNull(node.step().state()).name();
      if (name != null && !names.add(name)) {
        throw node.step()
            .blame(
                new SegueException(
                    "two steps are named `"
                        + name
                        + "`. The checkpoint knows a step's state by its name, so each needs its own."));
      }
    }
  }
}
