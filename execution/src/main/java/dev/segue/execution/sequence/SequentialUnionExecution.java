package dev.segue.execution.sequence;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.record.ChildRecord;
import dev.segue.checkpoint.record.Dropped;
import dev.segue.checkpoint.record.SequenceRecord;
import dev.segue.checkpoint.record.SourceRecord;
import dev.segue.checkpoint.record.StoredValue;
import dev.segue.execution.stage.Summary;
import dev.segue.execution.task.TaskReport;
import dev.segue.job.run.Seam;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Summarise;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.source.HistoryEnd;
import dev.segue.spi.source.PartitionStart;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.step.Variables;
import dev.segue.spi.vector.Values;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One sequence while a query runs. Only the active child's sources are open, so only they are asked
 * for offsets. A non-final child reads to a fixed end, and the batch that reaches it also carries
 * the move to the next child; that one is opened once the move is committed.
 */
public final class SequentialUnionExecution implements Closeable {
  private final PlanNode node;
  private final Operation.Sequence plan;
  private final SourceHost host;
  private final Map<String, SourceRecord> sourceRecords;
  private final List<ActiveSource> sources = new ArrayList<>();
  private SequenceRecord record;
  private int openChild = -1;

  /** What a seam report says of the query as a whole. */
  public record Moment(long batchId, Instant time, @Nullable Instant watermark, Dropped dropped) {}

  /** It keeps its sources' entries in the map up to date. */
  public SequentialUnionExecution(
      PlanNode node,
      SequenceRecord record,
      Map<String, SourceRecord> sourceRecords,
      SourceHost host) {
    this.node = node;
    this.plan = node.operation(Operation.Sequence.class);
    this.record = record;
    this.sourceRecords = sourceRecords;
    this.host = host;
  }

  public int activeChildIndex() {
    return record.activeChildIndex();
  }

  /** The sources of all its children. */
  public List<Operation.Scan> scans() {
    return PlanGraph.below(node).operations(Operation.Scan.class);
  }

  /** Whether the active child's sources are the open ones, which they are not just after a move. */
  public boolean isOpen() {
    return openChild == record.activeChildIndex();
  }

  public boolean isAtFinalChild() {
    return record.isAtFinalChild();
  }

  public boolean hasCaughtUp() {
    return record.phase() == SequenceRecord.Phase.CAUGHT_UP;
  }

  /** The open sources. */
  public List<ActiveSource> sources() {
    return sources;
  }

  public Map<String, Expression.Literal> exports() {
    return StoredValue.literals(record.exports());
  }

  /** What to commit. */
  public SequenceRecord record() {
    sources.forEach(source -> sourceRecords.put(source.scan().name(), source.record()));
    return record;
  }

  /**
   * Closes a drained child's sources and opens the active child's. Returns the seam, if it is yet
   * to be reported.
   */
  public Optional<Seam> open() throws IOException {
    close();
    CutFinder finder = cutFinder();
    finder.beforeOpening();
    SourceContext.End end = isAtFinalChild() ? host.finalEnd() : SourceContext.End.FIXED;
    for (Operation.Scan scan : scansOf(record.activeChildIndex())) {
      sources.add(
          new ActiveSource(
              scan,
              requireNonNull(sourceRecords.get(scan.name())),
              previousPosition(),
              variables(),
              end,
              host));
    }
    finder.afterOpening(sources);
    openChild = record.activeChildIndex();
    if (record.phase() != SequenceRecord.Phase.ARRIVED) {
      return Optional.empty();
    }
    List<PartitionStart> starts = new ArrayList<>();
    for (ActiveSource source : sources) {
      starts.addAll(source.source().starts());
    }
    record = record.entering(SequenceRecord.Phase.READING, seam -> seam.opened(starts, search()));
    return lastSeam();
  }

  /** Moves the sources past a batch, and adds its rows to the active child's count and exports. */
  public void advance(TaskReport report) throws IOException {
    boolean read = false;
    long rows = 0;
    for (ActiveSource source : sources) {
      TaskReport.SourceReport result = report.source(source.scan().name());
      read |= source.advance(result);
      rows += result.rows();
      if (result.overlap() > 0) {
        record = record.entering(record.phase(), seam -> seam.plusOverlap(result.overlap()));
      }
    }
    if (read) {
      Summarise export = activeChild().export();
      Summary summary =
          export == null ? null : summarySoFar(export).addAll(report.summaries(export.id()));
      record =
          record.withActive(
              record
                  .active()
                  .after(
                      rows,
                      summary == null
                          ? null
                          : new ChildRecord.Partial(
                              summary.layout(),
                              Base64.getEncoder().encodeToString(summary.toBytes()))));
    }
  }

  /**
   * Moves to the next child if the active one has drained. That is judged by its offsets, since a
   * batch with no rows proves nothing.
   */
  public boolean moveIfDrained(Moment moment) throws IOException {
    if (isAtFinalChild() || !isOpen() || hasBacklog()) {
      return false;
    }
    cutFinder().afterDraining(sources);
    long lateFiles = 0;
    for (ActiveSource source : sources) {
      lateFiles += source.source().countLateFiles();
    }
    Summarise export = activeChild().export();
    Map<String, StoredValue> values =
        export == null ? Map.of() : StoredValue.ofAll(summarySoFar(export).values());
    Map<String, Node> shown = new LinkedHashMap<>();
    values.forEach((name, value) -> shown.put(name, value.shown()));
    ChildRecord child = record.active();
    String next = plan.children().get(record.activeChildIndex() + 1).name();
    Seam seam =
        new Seam(
            child.name(),
            next,
            moment.batchId(),
            moment.time(),
            child.rows(),
            new Node.Entries(shown, Location.NOWHERE),
            List.of(),
            moment.watermark(),
            lateFiles,
            null,
            null,
            null);
    record = record.withActive(child.drained(values)).across(seam, moment.dropped());
    return true;
  }

  /**
   * Notes it if the final child has no backlog for the first time, and returns whether that is so.
   */
  public boolean noteIfCaughtUp(Dropped dropped) {
    if (!isAtFinalChild() || !isOpen() || hasCaughtUp() || hasBacklog()) {
      return false;
    }
    Dropped before = record.droppedAtSeam();
    record =
        record.entering(
            SequenceRecord.Phase.CAUGHT_UP,
            seam ->
                seam.caughtUp(
                    dropped.duplicates() - before.duplicates(), dropped.late() - before.late()));
    return true;
  }

  public Optional<Seam> lastSeam() {
    return record.seams().isEmpty()
        ? Optional.empty()
        : Optional.of(record.seams().get(record.seams().size() - 1));
  }

  /** Where the history ends in each source that has yet to read past that, open or waiting. */
  public List<HistoryEnd> historyEnds() {
    List<@Nullable HistoryEnd> ends = new ArrayList<>();
    sources.forEach(source -> ends.add(source.source().historyEnd()));
    for (int child = record.activeChildIndex() + 1; child < plan.children().size(); child++) {
      scansOf(child)
          .forEach(scan -> ends.add(requireNonNull(sourceRecords.get(scan.name())).historyEnd()));
    }
    return ends.stream().flatMap(Stream::ofNullable).toList();
  }

  public boolean hasBacklog() {
    return sources.stream().anyMatch(ActiveSource::hasBacklog);
  }

  @Override
  public void close() {
    sources.forEach(Resources::discard);
    sources.clear();
    openChild = -1;
  }

  /** What was found for the sources that have just opened, of which a union has several. */
  private Seam.@Nullable Search search() {
    List<HistoryEnd> ends =
        sources.stream()
            .flatMap(source -> Stream.ofNullable(source.record().historyEnd()))
            .toList();
    return ends.isEmpty()
        ? null
        : new Seam.Search(
            ends.get(0).start(),
            ends.get(0).matchBy(),
            ends.stream().allMatch(HistoryEnd::verified),
            ends.stream().mapToLong(HistoryEnd::repeats).sum(),
            0);
  }

  private @Nullable Node previousPosition() {
    List<Operation.Scan> scans =
        record.activeChildIndex() == 0 ? List.of() : scansOf(record.activeChildIndex() - 1);
    return scans.size() == 1
        ? requireNonNull(sourceRecords.get(scans.get(0).name())).position()
        : null;
  }

  private Operation.Child activeChild() {
    return plan.children().get(record.activeChildIndex());
  }

  private List<Operation.Scan> scansOf(int child) {
    return PlanGraph.below(node.inputs().get(child)).operations(Operation.Scan.class);
  }

  private CutFinder cutFinder() {
    return new CutFinder(
        host.written().sequences().get(plan.index()), record, sourceRecords, host, variables());
  }

  private Variables variables() {
    return new Variables(host.planner().settings().params()).with(exports());
  }

  private Summary summarySoFar(Summarise export) {
    long now = Values.micros(host.planner().clock().instant());
    Summary summary = new Summary(export, variables(), host.planner().environment(() -> now));
    ChildRecord.Partial partial = record.active().partial();
    if (partial == null) {
      return summary;
    }
    if (!StateLayout.sameText(partial.layout(), summary.layout())) {
      throw new SegueException(
              "the `export` of `"
                  + record.active().name()
                  + "` reads columns of other types than before.")
          .withNote("It was: " + partial.layout())
          .withNote("It is now: " + summary.layout());
    }
    return summary.addAll(List.of(Base64.getDecoder().decode(partial.bytes())));
  }
}
