package dev.segue.sources.file;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.sources.file.hold.HoldIndex;
import dev.segue.sources.file.hold.SurveyStore;
import dev.segue.sources.file.hold.Surveyor;
import dev.segue.sources.file.listing.Bookmark;
import dev.segue.sources.file.listing.FileOptions;
import dev.segue.sources.file.listing.ListedFile;
import dev.segue.sources.file.listing.Lister;
import dev.segue.sources.file.listing.SourceFile;
import dev.segue.sources.file.split.Budget;
import dev.segue.sources.file.split.ReadSpec;
import dev.segue.sources.file.split.SplitPlanner;
import dev.segue.sources.file.split.SplitResult;
import dev.segue.sources.file.split.UnfinishedFilePolicy;
import dev.segue.sources.file.tracking.FilePosition;
import dev.segue.sources.file.tracking.FileTracker;
import dev.segue.sources.file.tracking.FileTrackerStore;
import dev.segue.sources.file.tracking.Reconciler;
import dev.segue.sources.file.tracking.TrackedFile;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.EventTime;
import dev.segue.spi.source.Hold;
import dev.segue.spi.source.Preview;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.Replayable;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.Split;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.time.Duration;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files that a {@link FileTracker} has queued, in order. Each batch continues where the
 * last one stopped.
 */
final class FileSource implements Source, Replayable {
  /** Keeps a batch of tiny files short enough to commit every few seconds. */
  private static final int MOST_FILES_PER_BATCH = 4096;

  private static final Duration LEAST_PAUSE = Duration.ofMillis(50);
  private static final Duration LEAST_REMOTE_PAUSE = Duration.ofSeconds(1);

  /** An idle source spends about one part in this many of its time on listing. */
  private static final int PAUSE_PER_LISTING = 10;

  /** A file that comes back within this time, as after a lost mount, is not read twice. */
  private static final Duration REMEMBER_DELETED = Duration.ofDays(1);

  /** Forgetting writes the whole tracker. */
  private static final Duration FORGET_EVERY = Duration.ofHours(1);

  private final FileOptions options;
  private final SplitPlanner planner;
  private final SourceContext context;
  private final ReadSpec spec;
  private final Lister lister;
  private final FileTrackerStore store;
  private final FileTracker tracker;
  private final Reconciler reconciler;
  private boolean hasRead;
  private boolean userLimited;
  private Duration pause = LEAST_PAUSE;
  private long nextForgetMillis = Long.MIN_VALUE;

  /** By the fingerprint of each event time that a watermark takes from these files. */
  private final Map<String, HoldIndex> holdIndexes = new HashMap<>();

  private @Nullable HoldIndex previewed;

  FileSource(FileOptions options, SplitPlanner planner, SourceContext context) throws IOException {
    this.options = options;
    this.planner = planner;
    this.context = context;
    spec =
        new ReadSpec(
            context.projection(),
            context.columns().schema().size(),
            context.columns().fromFolders(),
            options.onGap(),
            UnfinishedFilePolicy.of(context.end()));
    lister = new Lister(options, context);
    FilePosition position = FilePosition.of(options, context);
    store = new FileTrackerStore(context, position);
    tracker = new FileTracker(store, position.filesRead());
    reconciler = new Reconciler(tracker, lister, spec, options.order(), context);
    boolean hasMoved = position.hasMoved(options, context);

    List<ListedFile> found = list();
    List<ListedFile> fresh =
        hasMoved ? reconciler.relocate(found) : reconciler.updateAtStart(found);
    if (position.recent() == null) {
      reconciler.addChecksums();
    }
    if (position.order() != options.order()) {
      tracker.sort(options.order());
    }
    admit(position.staysFixed(options, context) ? List.of() : fresh);
  }

  @Override
  public void refresh() throws IOException {
    admit(reconciler.update(list()));
  }

  @Override
  public Backlog backlog() {
    return new Backlog(
        isDrained() ? 0 : Math.max(1, tracker.waitingBytes()),
        tracker.doneBytes(),
        "bytes",
        userLimited);
  }

  @Override
  public List<Split> plan() throws IOException {
    return plan((int) Math.min(tracker.end() - tracker.next(), filesPerBatch()), budget());
  }

  @Override
  public List<Split> plan(long mostRows) throws IOException {
    HoldIndex.Cut cut = requireNonNull(previewed).cutAfter(mostRows);
    Budget budget = budget();
    if (cut.files() > filesPerBatch()) {
      return plan();
    }
    return plan(
        cut.files(),
        budget.strict()
            ? new Budget(Math.min(budget.rows(), mostRows), budget.bytes(), true)
            : budget.endingAfter(cut.lastFileRows()));
  }

  @Override
  public Optional<Preview> preview(EventTime time) throws IOException {
    if (!time.isPredictable()) {
      return Optional.empty();
    }
    previewed = holdIndex(time);
    return Optional.of(previewed.preview(budget().rows(), filesPerBatch()));
  }

  private List<Split> plan(int count, Budget budget) throws IOException {
    return planner.plan(context.storage(), spec, waiting(count), budget);
  }

  private List<SourceFile> waiting(int count) {
    return new AbstractList<>() {
      @Override
      public SourceFile get(int index) {
        return tracker.at(tracker.next() + index).locatedBy(lister);
      }

      @Override
      public int size() {
        return count;
      }
    };
  }

  @Override
  public void advance(List<Node> results) throws IOException {
    long firstTurn = tracker.next();
    long records = 0;
    boolean paused = false;
    for (Node node : results) {
      SplitResult result = NodeReader.read(node, SplitResult.class);
      for (SplitResult.Outcome outcome : result.files()) {
        TrackedFile entry =
            tracker
                .at(tracker.next())
                .listedAs(outcome.file())
                .readTo(outcome.bookmark(), outcome.stop() == SplitResult.Stop.HELD_BACK);
        paused = outcome.stop() == SplitResult.Stop.PAUSED;
        if (paused) {
          tracker.put(entry);
        } else {
          tracker.finishTurn(entry);
        }
      }
      records += result.records();
      result.gaps().forEach(context::gap);
      planner.observe(result);
    }
    store.flush();
    hasRead |= records > 0;
    userLimited = records >= mostRows() || (tracker.next() - firstTurn >= mostFiles() && !paused);
  }

  @Override
  public Node position() {
    return NodeWriter.write(FilePosition.of(store.save(), tracker.next(), options, context));
  }

  @Override
  public Node describeOffset() {
    Node.Entries offset = Node.Entries.EMPTY.with("files", Node.scalar(tracker.next()));
    TrackedFile first = isDrained() ? null : tracker.at(tracker.next());
    return first == null || first.bookmark() == null
        ? offset
        : offset
            .with("file", Node.scalar(first.name()))
            .with("records", Node.scalar(first.bookmark().records()));
  }

  @Override
  public void committed() throws IOException {
    store.committed();
    for (HoldIndex index : holdIndexes.values()) {
      index.forgetRead();
    }
  }

  @Override
  public Hold hold(EventTime time) throws IOException {
    if (isDrained() && (!time.isPredictable() || tracker.unfinished().isEmpty())) {
      return Hold.NONE;
    } else if (!time.isPredictable() || endsBeforeSurvey(time)) {
      return new Hold.NotBefore(
          Long.MIN_VALUE, tracker.at(tracker.end() - 1).locatedBy(lister).shown());
    }
    return holdIndex(time).hold();
  }

  @Override
  public void awaitData(Duration most) throws InterruptedException {
    Thread.sleep(Math.min(most.toMillis(), pause.toMillis()));
  }

  @Override
  public long countLateFiles() throws IOException {
    return lister.list().stream()
        .filter(
            file -> {
              TrackedFile entry = tracker.listed(file.name());
              return entry == null || entry.file().length() != file.length();
            })
        .count();
  }

  @Override
  public List<Split> replay(Projection projection, boolean drained) throws IOException {
    ReadSpec lenient =
        new ReadSpec(
            projection,
            spec.schemaColumns(),
            spec.inferredFromFolders(),
            FileOptions.OnGap.WARN,
            spec.unfinishedFiles());
    List<SourceFile> whole = new ArrayList<>();
    List<Split> splits = new ArrayList<>();
    for (TrackedFile entry : tracker.listed()) {
      SourceFile file = entry.locatedBy(lister).from(null);
      Bookmark read = entry.bookmark();
      if (!drained || (read != null && read.cursor() == null)) {
        whole.add(file);
      } else if (read != null && read.records() > 0) {
        Budget asRead = new Budget(read.records(), Long.MAX_VALUE, true);
        splits.addAll(planner.plan(context.storage(), lenient, List.of(file), asRead));
      }
    }
    whole.sort(Comparator.comparing(SourceFile::listed, options.order()::compare));
    splits.addAll(planner.plan(context.storage(), lenient, whole, Budget.UNLIMITED));
    return splits;
  }

  @Override
  public long size() {
    return tracker.doneBytes() + tracker.waitingBytes();
  }

  @Override
  public void close() {}

  /**
   * Whether the next batch reads all that will ever wait. A survey would then read it all twice,
   * only to move the watermark one batch sooner.
   */
  private boolean endsBeforeSurvey(EventTime time) throws IOException {
    long count = tracker.end() - tracker.next();
    return hasRead
        && !userLimited
        && context.end() != SourceContext.End.OPEN
        && !holdIndexes.containsKey(time.fingerprint())
        && count > 0
        && count <= filesPerBatch()
        && planner.outrunsSurvey(context.storage(), spec, waiting((int) count), budget());
  }

  private HoldIndex holdIndex(EventTime time) throws IOException {
    String fingerprint = time.fingerprint();
    HoldIndex index = holdIndexes.get(fingerprint);
    if (index == null || !index.isCurrent()) {
      index =
          new HoldIndex(
              tracker,
              lister,
              new Surveyor(planner, time, context, budget().rows()),
              new SurveyStore(context, planner, time, tracker));
      holdIndexes.put(fingerprint, index);
    }
    return index;
  }

  private int filesPerBatch() {
    return Math.min(MOST_FILES_PER_BATCH, mostFiles());
  }

  private boolean isDrained() {
    return tracker.next() == tracker.end();
  }

  private int mostFiles() {
    return requireNonNullElse(options.maxFilesPerTrigger(), Integer.MAX_VALUE);
  }

  private long mostRows() {
    return requireNonNullElse(options.maxRowsPerTrigger(), Long.MAX_VALUE);
  }

  private Budget budget() {
    return new Budget(
        Math.min(mostRows(), context.targetRows()),
        context.targetBytes(),
        options.maxRowsPerTrigger() != null);
  }

  private List<ListedFile> list() throws IOException {
    long start = System.nanoTime();
    List<ListedFile> found = lister.listWithEmpty();
    Duration least = StoragePaths.isRemote(options.path()) ? LEAST_REMOTE_PAUSE : LEAST_PAUSE;
    pause = least.plusNanos((System.nanoTime() - start) * PAUSE_PER_LISTING);
    return found;
  }

  /** Gives turns to the held-back ends that are due, and then to new files. */
  private void admit(List<ListedFile> fresh) throws IOException {
    for (TrackedFile entry : tracker.unfinished()) {
      if (context.end() != SourceContext.End.OPEN
          || !spec.unfinishedFiles().mayGrow(entry.locatedBy(lister))) {
        tracker.enqueue(entry);
      }
    }
    fresh.stream().sorted(options.order()::compare).forEach(tracker::add);
    long now = context.clock().millis();
    // Forget nothing while the folder is empty, since that may be a lost mount.
    if (now >= nextForgetMillis && !tracker.listed().isEmpty()) {
      tracker.forgetDeletedBefore(now - REMEMBER_DELETED.toMillis());
      nextForgetMillis = now + FORGET_EVERY.toMillis();
    }
    store.flush();
  }
}
