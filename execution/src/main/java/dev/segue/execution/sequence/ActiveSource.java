package dev.segue.execution.sequence;

import dev.segue.checkpoint.record.SourceRecord;
import dev.segue.execution.preview.Sample;
import dev.segue.execution.task.Overlap;
import dev.segue.execution.task.TaskReport;
import dev.segue.planner.context.ConfiguredSource;
import dev.segue.planner.context.Fingerprints;
import dev.segue.planner.context.ForwardingContext;
import dev.segue.planner.graph.Operation;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.Failures;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.source.HistoryEnd;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.source.Split;
import dev.segue.spi.step.Variables;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.StoragePaths;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source of an active child, with what the engine remembers of it. */
public final class ActiveSource implements Closeable {
  /** The checkpoint's folder that holds each source's own. */
  public static final String FOLDER = "sources";

  /** Under a backlog there is no hurry to look for more, and a look can be costly. */
  private static final Duration LOOK_UNDER_BACKLOG_EVERY = Duration.ofSeconds(10);

  /** An idle query spends at most about a tenth of its time listing folders. */
  private static final int REST_PER_LISTING = 10;

  /** Records whose keys are data would otherwise bring new warnings for ever. */
  private static final int MOST_NAMED_FIELDS = 100;

  private final Operation.Scan scan;
  private final SourceHost host;
  private final Variables variables;
  private final SourceContext.End end;
  private final boolean readsFiles;
  private final boolean hasDeclaredSchema;
  private final Source source;
  private final Set<String> namedFields = new HashSet<>();
  private SourceRecord record;
  private boolean waitsForOthers;
  private long lastLookNanos;
  private Duration lookTime = Duration.ZERO;
  private List<Split> splits = List.of();

  ActiveSource(
      Operation.Scan scan,
      SourceRecord kept,
      @Nullable Node previous,
      Variables variables,
      SourceContext.End end,
      SourceHost host) {
    this.scan = scan;
    this.host = host;
    this.variables = variables;
    this.end = end;
    try {
      ConfiguredSource<?> configured =
          ConfiguredSource.of(scan.definition(), scan.options().bind(variables));
      readsFiles = configured.readsFiles(host.planner());
      hasDeclaredSchema = configured.schemaOrigin() == SourceDefinition.SchemaOrigin.OPTIONS;
      boolean bindsExports =
          !host.planner().settings().params().keySet().containsAll(scan.options().variables());
      // After a search for the history's end, the position is checked later, when the source opens.
      Node position =
          bindsExports && (kept.historyEnd() == null || kept.started())
              ? configured.check(Set.of(), kept.position(), host.planner())
              : kept.position();
      Source opened =
          configured.open(
              new Context(
                  scan,
                  host,
                  end,
                  position,
                  previous,
                  kept,
                  new ScanHints(host.plan(), scan, variables, host.planner())));
      source = host.sample() == null ? opened : host.sample().startOf(opened, scan.label());
    } catch (IOException | SegueException e) {
      throw scan.options().explain(Failures.explain(e).within(scan.label()));
    }
    record = kept.at(source.position(), kept.started());
    lastLookNanos = System.nanoTime();
  }

  /** What some sources have yet to read again of their histories. */
  public static Overlap overlapOf(List<ActiveSource> sources) {
    Map<String, HistoryEnd> ends = new HashMap<>();
    for (ActiveSource each : sources) {
      HistoryEnd end = each.source.historyEnd();
      if (end != null) {
        ends.put(each.scan.name(), end);
      }
    }
    return Overlap.of(ends);
  }

  public Operation.Scan scan() {
    return scan;
  }

  public Source source() {
    return source;
  }

  /** The params and exports that its options and steps see. */
  public Variables variables() {
    return variables;
  }

  public boolean readsFiles() {
    return readsFiles;
  }

  public boolean hasBacklog() {
    return !source.backlog().isEmpty();
  }

  /** The splits of the batch under way. */
  public List<Split> splits() {
    return splits;
  }

  /** Looks for new data, if its end is open. */
  public void look() throws IOException {
    if (end == SourceContext.End.OPEN) {
      long start = System.nanoTime();
      source.refresh();
      lookTime = Duration.ofNanos(System.nanoTime() - start);
      lastLookNanos = System.nanoTime();
    }
  }

  /**
   * Looks for new data, unless enough is known to be waiting, or the last look was too recent for
   * its cost.
   */
  public void lookIfDue() throws IOException {
    Duration rest = readsFiles ? lookTime.multipliedBy(REST_PER_LISTING) : Duration.ZERO;
    if (System.nanoTime() - lastLookNanos
        >= rest.plus(hasBacklog() ? LOOK_UNDER_BACKLOG_EVERY : Duration.ZERO).toNanos()) {
      look();
    }
  }

  /**
   * Plans a batch of at most about so many rows, which is none while it waits for other streams.
   */
  public void plan(long mostRows) throws IOException {
    splits =
        !hasBacklog() || mostRows == 0
            ? List.of()
            : mostRows == Long.MAX_VALUE ? source.plan() : source.plan(mostRows);
  }

  /** Notes whether the batch under way stops at the event time of another stream. */
  public void setWaitsForOthers(boolean waits) {
    waitsForOthers = waits;
  }

  /**
   * Whether a rate limit ended its last batch: the user's, or the pace of the streams that it
   * meets.
   */
  public boolean isThrottled() {
    return waitsForOthers || source.backlog().userLimited();
  }

  /** Whether its child has a successor. */
  public boolean hasSuccessor() {
    return end == SourceContext.End.FIXED;
  }

  /** Moves past the batch's splits, and returns whether there were any. */
  boolean advance(TaskReport.SourceReport report) throws IOException {
    if (splits.isEmpty()) {
      return false;
    }
    splits = List.of();
    source.advance(report.results());
    record = record.at(source.position(), true);
    report
        .unknownFields()
        .forEach(
            (field, position) -> {
              if (!hasDeclaredSchema
                  && namedFields.size() < MOST_NAMED_FIELDS
                  && namedFields.add(field)) {
                host.planner()
                    .warn(
                        position
                            + ": the field `"
                            + field
                            + "` is not among the columns of "
                            + scan.label()
                            + ", and is not read. To read it, give the source a `schema`.");
              }
            });
    return true;
  }

  SourceRecord record() {
    SourceRecord moved = record.at(source.position(), record.started());
    // Keep the history's end only once the source has read something: until then it may start
    // afresh.
    return moved.started() ? moved.with(source.historyEnd()) : moved;
  }

  @Override
  public void close() throws IOException {
    try {
      source.close();
    } finally {
      host.runner().retire(scan.name());
    }
  }

  private static final class Context extends ForwardingContext implements SourceContext {
    private final Operation.Scan scan;
    private final SourceHost host;
    private final End end;
    private final @Nullable Node position;
    private final @Nullable Node previous;
    private final SourceRecord kept;
    private final ScanHints hints;

    Context(
        Operation.Scan scan,
        SourceHost host,
        End end,
        @Nullable Node position,
        @Nullable Node previous,
        SourceRecord kept,
        ScanHints hints) {
      super(host.planner());
      this.scan = scan;
      this.host = host;
      this.end = end;
      this.position = position;
      this.previous = previous;
      this.kept = kept;
      this.hints = hints;
    }

    @Override
    public End end() {
      return end;
    }

    @Override
    public @Nullable Node position() {
      return position;
    }

    @Override
    public @Nullable Node previousPosition() {
      return previous;
    }

    @Override
    public boolean hasStarted() {
      return kept.started();
    }

    @Override
    public @Nullable HistoryEnd historyEnd() {
      return kept.historyEnd();
    }

    @Override
    public SourceColumns columns() {
      return scan.columns();
    }

    @Override
    public Projection projection() {
      Projection planned = scan.projection();
      // Read each row's offset too, since offsets tell which rows the history also has.
      return kept.historyEnd() == null ? planned : planned.withPositions();
    }

    @Override
    public Optional<String> timeColumn() {
      return hints.timeColumn();
    }

    @Override
    public boolean mayPassOver(Batch bounds) {
      return hints.mayPassOver(bounds);
    }

    @Override
    public long targetRows() {
      long most = host.sample() == null ? host.runner().targetRows() : Sample.SOURCE_ROWS;
      return Math.min(most, host.mostRows().getAsLong());
    }

    @Override
    public long targetBytes() {
      return host.runner().targetBytes();
    }

    @Override
    public String durableFolder() {
      return StoragePaths.child(host.checkpoint(), FOLDER + "/" + Fingerprints.of(scan.name()));
    }

    @Override
    public long epoch() {
      return host.epoch();
    }

    @Override
    public void gap(String description) {
      host.gaps().accept(description);
    }

    @Override
    public Resources resources() {
      return host.runner().resourcesOf(scan.name());
    }
  }
}
