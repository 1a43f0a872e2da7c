package dev.segue.execution.state;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.checkpoint.record.StateRecord;
import dev.segue.checkpoint.state.StateVersion;
import dev.segue.planner.analysis.Outline;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.context.StepRequest;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Step;
import dev.segue.planner.optimizer.ColumnPruner;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepPlan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the state that a checkpoint keeps for each of a job's stateful steps, or refuses the job.
 */
public final class StateMigration {
  /** Ways to know a step again, the surest first. Among steps that one fits, order decides. */
  private static final List<BiPredicate<StateRecord, StateRecord>> IDENTITIES =
      List.of(
          (old, now) -> old.name() != null && old.name().equals(now.name()),
          (old, now) ->
              isLike(old, now)
                  && hasSameOwner(old, now)
                  && !Collections.disjoint(old.sources(), now.sources()),
          (old, now) ->
              isLike(old, now)
                  && old.sources().equals(now.sources())
                  && !Collections.disjoint(old.outputs(), now.outputs()),
          (old, now) ->
              hasSameOwner(old, now) && !Collections.disjoint(old.sources(), now.sources()),
          (old, now) ->
              hasSameOwner(old, now) && !Outline.isPositional(requireNonNull(now.owner())));

  private final CommitRecord record;
  private final PlanGraph plan;
  private final PlannerContext planner;
  private final Map<NodeId, StateRecord> wanted = new LinkedHashMap<>();
  private final Map<NodeId, StateRecord> found = new HashMap<>();
  private final List<StateRecord> unclaimed = new ArrayList<>();
  private final List<StateRecord> fitted = new ArrayList<>();
  private int nextFolder;
  private boolean readsMore;

  /**
   * A plan and a checkpoint that fit each other.
   *
   * @param plan with each stateful step planned for the state that it finds
   * @param state a record for each of those, in order
   * @param departed the steps that left with a member of a union, and may come back with it
   */
  public record Result(PlanGraph plan, List<StateRecord> state, List<StateRecord> departed) {}

  private StateMigration(CommitRecord record, PlanGraph plan, PlannerContext planner) {
    this.record = record;
    this.plan = plan;
    this.planner = planner;
    if (record.batchId() >= 0) {
      unclaimed.addAll(record.state());
      unclaimed.addAll(record.departedState());
    }
    nextFolder =
        1
            + unclaimed.stream()
                .flatMap(step -> step.tables().stream())
                .mapToInt(table -> Integer.parseInt(table.folder()))
                .max()
                .orElse(-1);
    plan.nodes(PlanNode::keepsState).forEach(node -> wanted.put(node.id(), describe(node)));
  }

  /**
   * Prunes a plan's columns, and fits it. A step may go on storing columns that only earlier runs
   * needed, so those are read too.
   */
  public static Result fit(
      CommitRecord record, PlanGraph plan, boolean keepsRejects, PlannerContext planner) {
    StateMigration migration =
        new StateMigration(record, ColumnPruner.prune(plan, keepsRejects, planner), planner);
    Result result = migration.fit();
    return migration.readsMore
        ? new Result(
            ColumnPruner.prune(result.plan(), keepsRejects, planner),
            result.state(),
            result.departed())
        : result;
  }

  private Result fit() {
    if (unclaimed.stream().anyMatch(old -> old.owner() == null)) {
      claimByRank();
    }
    for (BiPredicate<StateRecord, StateRecord> identity : IDENTITIES) {
      wanted.forEach(
          (id, now) ->
              unclaimed.stream()
                  .filter(old -> !found.containsKey(id) && identity.test(old, now))
                  .findFirst()
                  .ifPresent(old -> claim(id, old)));
    }
    Set<String> outputs =
        plan.operations(Operation.Write.class).stream()
            .map(Operation.Write::id)
            .collect(Collectors.toSet());
    unclaimed.removeIf(old -> Collections.disjoint(old.outputs(), outputs));
    List<String> sources = sourcesOf(plan);
    boolean leftAlone =
        unclaimed.stream()
            .anyMatch(old -> old.owner() == null || !Collections.disjoint(old.sources(), sources));
    boolean cameAlone =
        wanted.keySet().stream()
            .anyMatch(
                id -> !found.containsKey(id) && !mayStartEmpty(requireNonNull(wanted.get(id))));
    if (leftAlone || cameAlone) {
      throw otherSteps();
    }
    return new Result(
        plan.transform(node -> node.keepsState() ? restore(node) : node), fitted, unclaimed);
  }

  /**
   * Format 1 knew steps by their rank in the job as it then was. Members of a union may have
   * changed places since, so they are put back in the checkpoint's order.
   */
  private void claimByRank() {
    List<NodeId> ranked = new ArrayList<>(wanted.keySet());
    ranked.removeIf(id -> mayStartEmpty(requireNonNull(wanted.get(id))));
    ranked.sort(Comparator.comparingInt(id -> lastSequenceOf(requireNonNull(wanted.get(id)))));
    if (ranked.size() != unclaimed.size()) {
      throw otherSteps();
    }
    ranked.forEach(id -> claim(id, unclaimed.get(0)));
  }

  private int lastSequenceOf(StateRecord step) {
    return IntStream.range(0, record.sequences().size())
        .filter(
            index ->
                record.sequences().get(index).children().stream()
                    .anyMatch(child -> !Collections.disjoint(child.sources(), step.sources())))
        .max()
        .orElse(-1);
  }

  private void claim(NodeId id, StateRecord old) {
    found.put(id, old);
    unclaimed.remove(old);
  }

  /**
   * Whether no row that the step should have seen has passed: it comes with its outputs or its
   * sources.
   */
  private boolean mayStartEmpty(StateRecord now) {
    return record.batchId() < 0
        || record.outputs().stream().noneMatch(output -> now.outputs().contains(output.id()))
        || Stream.concat(record.sequences().stream(), record.departed().stream())
            .flatMap(sequence -> sequence.children().stream())
            .allMatch(child -> Collections.disjoint(child.sources(), now.sources()));
  }

  private PlanNode restore(PlanNode node) {
    StateRecord now = requireNonNull(wanted.get(node.id()));
    StateRecord old = found.get(node.id());
    Step step = node.step();
    if (old == null || !old.hasRun()) {
      fitted.add(
          now.after(
              now.layout(),
              requireNonNull(step.state()).tables().stream().map(this::newTable).toList(),
              null,
              null));
      return node;
    }
    try {
      if (!old.step().equals(now.step())) {
        throw new SegueException("this step has changed since the checkpoint was written.")
            .withNote("It was: " + old)
            .withNote("It is now: " + now)
            .withNote(StateLayout.ADVICE);
      } else if (!StateLayout.sameText(old.layout().identity(), now.layout().identity())) {
        throw now.layout().cannotRead(old.layout());
      }
      StepRequest request = step.request().withStored(old.layout());
      StepPlan planned = planner.inspect(request, step.properties().properties());
      StatePlan state = requireNonNull(planned.state());
      List<StateRecord.Table> tables = matchByName(old, state);
      if (!state.converts()) {
        requireReadable(tables, state.tables());
      }
      fitted.add(now.after(old.layout(), tables, old.hold(), old.wakeAt()));
      Operation.Apply apply = node.operation(Operation.Apply.class);
      readsMore |= !apply.lineage().reads().equals(planned.lineage().reads());
      return node.withOperation(
          new Operation.Apply(
              step.with(request, state), planned.lineage(), apply.scope(), apply.owner()));
    } catch (SegueException e) {
      throw step.blame(e);
    }
  }

  private StateRecord.Table newTable(StateTable table) {
    return new StateRecord.Table(String.valueOf(nextFolder++), table, StateVersion.EMPTY);
  }

  /**
   * The stored tables. A step that has accepted a change in its layout's parts may gain and lose
   * some, and an empty one may always go.
   */
  private List<StateRecord.Table> matchByName(StateRecord old, StatePlan state) {
    Set<String> names = state.tables().stream().map(StateTable::name).collect(Collectors.toSet());
    boolean hasChanged = !old.layout().parts().equals(state.layout().parts());
    List<StateRecord.Table> kept =
        old.tables().stream()
            .filter(
                table ->
                    table.schema() == null
                        || names.contains(table.schema().name())
                        || !(hasChanged || table.version().rows() == 0))
            .toList();
    if (!hasChanged || kept.stream().anyMatch(table -> table.schema() == null)) {
      return kept;
    }
    return state.tables().stream()
        .map(
            wanted ->
                kept.stream()
                    .filter(table -> requireNonNull(table.schema()).name().equals(wanted.name()))
                    .findFirst()
                    .orElseGet(() -> newTable(wanted)))
        .toList();
  }

  private static void requireReadable(List<StateRecord.Table> stored, List<StateTable> tables) {
    boolean fits = stored.size() == tables.size();
    for (int index = 0; fits && index < tables.size(); index++) {
      StateTable schema = stored.get(index).schema();
      fits =
          schema == null
              || (schema.name().equals(tables.get(index).name())
                  && tables.get(index).canRead(schema));
    }
    if (!fits) {
      throw new SegueException(
              "this step now stores other columns than when the checkpoint was written.")
          .withNote(
              "It stored: "
                  + spell(stored.stream().flatMap(table -> Stream.ofNullable(table.schema()))))
          .withNote("It now stores: " + spell(tables.stream()))
          .withNote(StateLayout.ADVICE);
    }
  }

  private static String spell(Stream<StateTable> tables) {
    return tables
        .map(
            table ->
                table.name() + " (" + table.key().toDdl() + ") -> (" + table.value().toDdl() + ")")
        .collect(Collectors.joining("; "));
  }

  private StateRecord describe(PlanNode node) {
    StatePlan state = requireNonNull(node.step().state());
    return new StateRecord(
        node.step().name(),
        state.name(),
        node.operation(Operation.Apply.class).owner(),
        sourcesOf(PlanGraph.below(node)),
        plan.outputsOf(node),
        state.layout(),
        List.of(),
        null,
        null);
  }

  private SegueException otherSteps() {
    return new SegueException("the job's stateful steps are not those of the checkpoint.")
        .withNote("It had: " + list(record.state()))
        .withNote("It now has: " + list(wanted.values()))
        .withNote(
            "Such a step may come or go only with a whole output or member of a union. Give it a `name` before you move it.")
        .withNote(StateLayout.ADVICE);
  }

  private static String list(Collection<StateRecord> steps) {
    return steps.isEmpty()
        ? "none"
        : steps.stream().map(StateRecord::toString).collect(Collectors.joining("; "));
  }

  private static List<String> sourcesOf(PlanGraph graph) {
    return graph.operations(Operation.Scan.class).stream()
        .map(Operation.Scan::name)
        .sorted()
        .toList();
  }

  private static boolean hasSameOwner(StateRecord old, StateRecord now) {
    return Objects.equals(old.owner(), now.owner());
  }

  private static boolean isLike(StateRecord old, StateRecord now) {
    return old.step().equals(now.step())
        && StateLayout.sameText(old.layout().identity(), now.layout().identity());
  }
}
