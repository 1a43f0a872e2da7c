package dev.segue.execution.sequence;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.record.SequenceRecord;
import dev.segue.checkpoint.record.SourceRecord;
import dev.segue.execution.cut.CutSearch;
import dev.segue.execution.cut.Matching;
import dev.segue.execution.cut.Subplan;
import dev.segue.execution.cut.SubplanRunner;
import dev.segue.execution.stage.StaticTables;
import dev.segue.planner.context.ConfiguredSource;
import dev.segue.planner.context.Fingerprints;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.PlanPrinter;
import dev.segue.planner.graph.Step;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.Failures;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.source.Follower;
import dev.segue.spi.source.HistoryEnd;
import dev.segue.spi.source.Replayable;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.Primitive;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs the search for where a history ends in the source that follows it, and stores the result in
 * that source's record. A follower's history is the children since the last follower. The search
 * runs before the history's first batch, since the watermark must stay below the records that the
 * history lacks.
 */
final class CutFinder {
  private static final int MOST_NAMED_REPEATS = 5;
  private static final int MOST_NAMED_PARTITIONS = 8;

  private final PlanNode node;
  private final Operation.Sequence sequence;
  private final SequenceRecord record;
  private final Map<String, SourceRecord> sourceRecords;
  private final SourceHost host;
  private final Variables variables;

  /** The variables are those of the active child. */
  CutFinder(
      PlanNode node,
      SequenceRecord record,
      Map<String, SourceRecord> sourceRecords,
      SourceHost host,
      Variables variables) {
    this.node = node;
    this.sequence = node.operation(Operation.Sequence.class);
    this.record = record;
    this.sourceRecords = sourceRecords;
    this.host = host;
    this.variables =
        variables.with(Map.of(Variables.BATCH_ID, new Expression.Literal(Primitive.BIGINT, 0L)));
  }

  /** Makes up for a search that is missing or out of date when the follower's own turn has come. */
  void beforeOpening() {
    if (record.activeChildIndex() > 0 && !record.active().started()) {
      find(record.activeChildIndex(), List.of());
    }
  }

  /** Searches the next follower, now that the active child's end is fixed. */
  void afterOpening(List<ActiveSource> open) {
    for (int child = record.activeChildIndex() + 1; child < sequence.children().size(); child++) {
      find(child, open);
      if (canFollow(child)) {
        return;
      }
    }
  }

  /** Outdates the search if the active child, which has drained, gave more than was searched. */
  void afterDraining(List<ActiveSource> open) {
    long size = sizeOf(open);
    for (Subplan plan : subplans(record.activeChildIndex() + 1)) {
      SourceRecord kept = requireNonNull(sourceRecords.get(plan.scan().name()));
      HistoryEnd end = kept.historyEnd();
      if (end != null && end.historySize() != size) {
        sourceRecords.put(plan.scan().name(), kept.with(end.outdated()));
      }
    }
  }

  private static long sizeOf(List<ActiveSource> open) {
    return open.stream()
        .mapToLong(each -> each.source() instanceof Replayable source ? source.size() : 0)
        .sum();
  }

  private void find(int child, List<ActiveSource> open) {
    for (Subplan plan : subplans(child)) {
      Operation.Scan scan = plan.scan();
      SourceRecord kept = requireNonNull(sourceRecords.get(scan.name()));
      try {
        Follower follower = configured(scan).follower(exported(scan)).orElse(null);
        HistoryEnd end =
            follower == null ? null : find(child, plan, follower, kept.historyEnd(), open);
        sourceRecords.put(scan.name(), kept.with(end));
      } catch (IOException | SegueException e) {
        throw Failures.explain(e).within(scan.label()).at(scan.options().properties().location());
      }
    }
  }

  private @Nullable HistoryEnd find(
      int child,
      Subplan whole,
      Follower follower,
      @Nullable HistoryEnd kept,
      List<ActiveSource> open)
      throws IOException {
    boolean isActive = child == record.activeChildIndex();
    if (isActive
        && record.phase() != SequenceRecord.Phase.ARRIVED
        && follower.start() != Follower.Start.AFTER_HISTORY) {
      return kept;
    }
    Set<String> known = variables.values().keySet();
    Subplan plan = whole.withoutFiltersBeyond(known);
    Operation.Scan scan = plan.scan();
    boolean isBound = known.containsAll(scan.options().variables());
    if (!known.containsAll(plan.variables()) || (!isBound && follower.waitsForExports())) {
      // Wait: the search needs exports that are not known yet.
      return null;
    }
    Follower bound =
        isBound
            ? ConfiguredSource.of(scan.definition(), scan.options().bind(variables))
                .follower(exported(scan))
                .orElseThrow()
            : follower;
    Follower.Log log = bound.describe(host.planner());
    int last = Math.min(record.activeChildIndex(), child - 1);
    HistoryEnd unverified =
        new HistoryEnd(
            sequence.children().get(last).name(),
            sizeOf(open),
            fingerprint(whole, bound, log),
            bound.start(),
            List.of(),
            false,
            0,
            false,
            List.of());
    boolean applies = kept != null && kept.fingerprint().equals(unverified.fingerprint());
    boolean isSameHistory = kept != null && Objects.equals(kept.history(), unverified.history());
    // Reuse the earlier search only after reading has begun, since the history's options may change
    // until then.
    if (applies && isSameHistory && (isActive || record.active().started())) {
      return kept;
    }
    Search search =
        new Search(plan, bound, log, unverified, applies && !isSameHistory ? kept : null);
    return search.run(last, last == child - 1, open);
  }

  /** Whether a child has a source that could be searched, whatever its start. */
  private boolean canFollow(int child) {
    return subplans(child).stream().anyMatch(plan -> plan.scan().definition().canFollow());
  }

  private List<Subplan> subplans(int child) {
    return Subplan.of(node.inputs().get(child));
  }

  private Set<String> exported(Operation.Scan scan) {
    return scan.options().unboundKeys(host.planner().settings().params().keySet());
  }

  private static ConfiguredSource<?> configured(Operation.Scan scan) {
    return ConfiguredSource.of(scan.definition(), scan.options().properties());
  }

  private static String fingerprint(Subplan plan, Follower follower, Follower.Log log) {
    StringBuilder text = new StringBuilder(log.identity() + follower.start() + follower.matchBy());
    for (Step step : plan.steps()) {
      text.append(step.name()).append(PlanPrinter.flow(step.properties().asWritten()));
    }
    return Fingerprints.of(text.toString());
  }

  private static boolean isStillThere(HistoryEnd.Partition found, Follower.Log log) {
    return log.partitions().stream()
        .anyMatch(
            now ->
                now.name().equals(found.name())
                    && now.id().equals(found.id())
                    && now.first() <= found.offset()
                    && found.offset() <= now.end());
  }

  /** One search of one source. */
  private final class Search {
    private final Subplan plan;
    private final Follower follower;
    private final Follower.Log log;
    private final HistoryEnd unverified;
    private final Map<String, HistoryEnd.Partition> earlier;

    /** It goes on from where the history's earlier children were found to end, if they were. */
    Search(
        Subplan plan,
        Follower follower,
        Follower.Log log,
        HistoryEnd unverified,
        @Nullable HistoryEnd earlier) {
      this.plan = plan;
      this.follower = follower;
      this.log = log;
      this.unverified = unverified;
      this.earlier =
          earlier == null
              ? Map.of()
              : earlier.partitions().stream()
                  .filter(partition -> partition.overlaps() && isStillThere(partition, log))
                  .collect(Collectors.toMap(HistoryEnd.Partition::name, partition -> partition));
    }

    HistoryEnd run(int last, boolean isWholeHistory, List<ActiveSource> open) throws IOException {
      int first = last;
      while (first > 0 && !canFollow(first)) {
        first--;
      }
      List<ActiveSource> reopened = new ArrayList<>();
      try {
        List<CutSearch.HistorySource> history = new ArrayList<>();
        for (int child = first; child <= last; child++) {
          for (Subplan part : subplans(child)) {
            ActiveSource source = sourceOf(part.scan(), open, reopened);
            if (source == null || !(source.source() instanceof Replayable replayable)) {
              return impossible(part.scan().label() + " cannot be read twice");
            }
            history.add(new CutSearch.HistorySource(part, replayable, reopened.contains(source)));
          }
        }
        return run(history, isWholeHistory);
      } finally {
        reopened.forEach(Resources::discard);
      }
    }

    private HistoryEnd run(List<CutSearch.HistorySource> history, boolean isWholeHistory)
        throws IOException {
      List<Subplan> parts = history.stream().map(CutSearch.HistorySource::plan).toList();
      if (!plan.worksRowByRow() || !parts.stream().allMatch(Subplan::worksRowByRow)) {
        return impossible("a child has a `loop` or `top`, whose rows depend on their batch");
      }
      Matching matching = Matching.of(host.written(), node, parts, plan, follower.matchBy());
      if (matching.columns().isEmpty()) {
        return impossible("the two store no column in common. Name some in `matchBy`");
      }
      CutSearch.Result result;
      try (StaticTables tables = new StaticTables(host.planner())) {
        SubplanRunner runner = new SubplanRunner(host.runner(), host.planner(), tables, variables);
        result =
            new CutSearch(runner, history, plan, log, matching)
                .run(log.partitions().stream().map(this::unsearched).toList());
      }
      boolean windowed = matching.repeats() == Matching.Repeats.WINDOWED;
      // A job without windows that starts at the earliest record expects the overlap twice.
      boolean promisesOnce = windowed || follower.start() != Follower.Start.EARLIEST;
      if (isWholeHistory && promisesOnce && matching.repeats() != Matching.Repeats.DEDUPLICATED) {
        refuseRepeats(result);
      }
      List<HistoryEnd.Partition> partitions =
          result.partitions().stream().map(found -> merged(found.end(), matching)).toList();
      long repeats = result.partitions().stream().mapToLong(found -> found.repeats().length).sum();
      return new HistoryEnd(
          unverified.history(),
          unverified.historySize(),
          unverified.fingerprint(),
          follower.start(),
          result.columns(),
          repeats > 0 || partitions.stream().anyMatch(HistoryEnd.Partition::overlaps),
          repeats,
          windowed,
          partitions);
    }

    /** A drained child's files are opened again. A drained topic's cluster may be gone. */
    private @Nullable ActiveSource sourceOf(
        Operation.Scan scan, List<ActiveSource> open, List<ActiveSource> reopened) {
      Optional<ActiveSource> active =
          open.stream().filter(source -> source.scan().name().equals(scan.name())).findFirst();
      if (active.isPresent() || !configured(scan).readsFiles(host.planner())) {
        return active.orElse(null);
      }
      SourceRecord kept = requireNonNull(sourceRecords.get(scan.name()));
      ActiveSource source =
          new ActiveSource(scan, kept, null, variables, SourceContext.End.FIXED, host);
      reopened.add(source);
      return source;
    }

    private Follower.Extent unsearched(Follower.Extent all) {
      HistoryEnd.Partition before = earlier.get(all.name());
      return before == null
          ? all
          : new Follower.Extent(all.name(), all.id(), before.offset(), all.end(), all.pendingEnd());
    }

    private HistoryEnd.Partition merged(HistoryEnd.Partition found, Matching matching) {

      return new HistoryEnd.Partition(
          found.name(),
          found.id(),
          found.offset(),
          found.overlaps() || earlier.containsKey(found.name()),
          matching.eventTime() == null ? List.of() : found.floors());
    }

    private HistoryEnd impossible(String reason) {
      if (follower.start() == Follower.Start.AFTER_HISTORY) {
        throw new SegueException(
                "`afterHistory` cannot compare the topic with the history: " + reason + ".")
            .withNote("Or start from an export, with `startingTimestamp` or `startingOffsets`.");
      }
      return unverified;
    }
  }

  private static void refuseRepeats(CutSearch.Result result) {
    List<CutSearch.Found> repeating =
        result.partitions().stream().filter(found -> found.repeats().length > 0).toList();
    if (repeating.isEmpty()) {
      return;
    }
    SegueException error =
        new SegueException(
            "the history has records that follow one which it lacks. They were sent twice or follow a hole in the archive, so they might count twice.");
    for (CutSearch.Found found :
        repeating.subList(0, Math.min(repeating.size(), MOST_NAMED_PARTITIONS))) {
      long[] repeats = found.repeats();
      String named =
          Arrays.stream(repeats)
              .limit(MOST_NAMED_REPEATS)
              .mapToObj(Long::toString)
              .collect(Collectors.joining(", "));
      error =
          error.withNote(
              found.end().name()
                  + ": it lacks offset "
                  + found.end().offset()
                  + (repeats.length == 1 ? ", but has offset " : ", but has offsets ")
                  + named
                  + (repeats.length > MOST_NAMED_REPEATS ? " and more." : "."));
    }
    throw error.withNote(
        "Add a deduplication after the sequence, such as `dropDuplicatesWithinWatermark`. If the archive was filtered, filter this child in the same way. Records were matched by "
            + String.join(", ", result.columns())
            + "; `matchBy` names other columns.");
  }
}
