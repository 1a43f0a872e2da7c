package dev.segue.sources.file;

import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.EventTime;
import dev.segue.spi.source.Hold;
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
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files of a {@link Ledger} in order. A batch is the next stretch of them, without holes.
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

  /** Forgetting writes the whole ledger. */
  private static final Duration FORGET_EVERY = Duration.ofHours(1);

  private final FileOptions options;
  private final Layout layout;
  private final SourceContext context;
  private final Reading reading;
  private final Lister lister;
  private final LedgerStore store;
  private final Ledger ledger;
  private final Reconciler reconciler;
  private boolean userLimited;
  private Duration pause = LEAST_PAUSE;
  private long nextForgetMillis = Long.MIN_VALUE;
  private @Nullable HoldIndex holdIndex;

  FileSource(FileOptions options, Layout layout, SourceContext context) throws IOException {
    this.options = options;
    this.layout = layout;
    this.context = context;
    reading =
        new Reading(
            context.projection(),
            context.columns().schema().size(),
            options.onGap(),
            Patience.of(context.end()));
    lister = new Lister(options, context);
    FilePosition position = FilePosition.of(options, context);
    store = new LedgerStore(context, position);
    ledger = new Ledger(store, position.filesRead());
    reconciler = new Reconciler(ledger, lister, reading, options.order(), context);
    List<ListedFile> found = list();
    List<ListedFile> fresh =
        position.hasMoved(options, context) ? reconciler.relocate(found) : reconciler.update(found);
    if (position.recent() == null) {
      reconciler.addChecksums();
    }
    if (position.order() != options.order()) {
      ledger.sort(options.order());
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
        isDrained() ? 0 : Math.max(1, ledger.waitingBytes()),
        ledger.doneBytes(),
        "bytes",
        userLimited);
  }

  @Override
  public List<Split> plan() throws IOException {
    int count =
        (int) Math.min(ledger.end() - ledger.next(), Math.min(MOST_FILES_PER_BATCH, mostFiles()));
    List<SourceFile> files =
        new AbstractList<>() {
          @Override
          public SourceFile get(int index) {
            return lister.locate(ledger.at(ledger.next() + index));
          }

          @Override
          public int size() {
            return count;
          }
        };
    return layout.plan(context.storage(), reading, files, budget());
  }

  @Override
  public void advance(List<Node> results) throws IOException {
    long firstTurn = ledger.next();
    long records = 0;
    boolean paused = false;
    for (Node node : results) {
      SplitResult result = NodeReader.read(node, SplitResult.class);
      for (SplitResult.Outcome outcome : result.files()) {
        LedgerEntry entry =
            ledger
                .at(ledger.next())
                .listedAs(outcome.file())
                .readTo(outcome.bookmark(), outcome.stop() == SplitResult.Stop.HELD_BACK);
        paused = outcome.stop() == SplitResult.Stop.PAUSED;
        if (paused) {
          ledger.put(entry);
        } else {
          ledger.finishTurn(entry);
        }
      }
      records += result.records();
      result.gaps().forEach(context::gap);
      layout.observe(result);
    }
    store.flush();
    userLimited = records >= mostRows() || (ledger.next() - firstTurn >= mostFiles() && !paused);
  }

  @Override
  public Node position() {
    return NodeWriter.write(FilePosition.of(store.save(), ledger.next(), options, context));
  }

  @Override
  public Node describeOffset() {
    Node.Entries offset = Node.Entries.EMPTY.with("files", Node.scalar(ledger.next()));
    LedgerEntry first = isDrained() ? null : ledger.at(ledger.next());
    return first == null || first.bookmark() == null
        ? offset
        : offset
            .with("file", Node.scalar(first.name()))
            .with("records", Node.scalar(first.bookmark().records()));
  }

  @Override
  public void committed() throws IOException {
    store.committed();
    if (holdIndex != null) {
      holdIndex.forgetRead();
    }
  }

  @Override
  public Hold hold(EventTime time) throws IOException {
    if (isDrained() && (!time.isPredictable() || ledger.unfinished().isEmpty())) {
      return Hold.NONE;
    } else if (!time.isPredictable()) {
      return new Hold.NotBefore(Long.MIN_VALUE, lister.locate(ledger.at(ledger.end() - 1)).shown());
    }
    if (holdIndex == null || !holdIndex.serves(time)) {
      holdIndex =
          new HoldIndex(
              ledger,
              lister,
              new Surveyor(layout, time, context, budget().rows()),
              new KeptSurveys(context, layout, time, ledger));
    }
    return holdIndex.hold();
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
              LedgerEntry entry = ledger.listed(file.name());
              return entry == null || entry.file().length() != file.length();
            })
        .count();
  }

  @Override
  public List<Split> replay(Projection projection, boolean drained) throws IOException {
    Reading lenient =
        new Reading(
            projection, reading.schemaColumns(), FileOptions.OnGap.WARN, reading.patience());
    List<SourceFile> whole = new ArrayList<>();
    List<Split> splits = new ArrayList<>();
    for (LedgerEntry entry : ledger.listed()) {
      SourceFile file = lister.locate(entry).from(null);
      Bookmark read = entry.bookmark();
      if (!drained || (read != null && read.cursor() == null)) {
        whole.add(file);
      } else if (read != null && read.records() > 0) {
        Budget asRead = new Budget(read.records(), Long.MAX_VALUE, true);
        splits.addAll(layout.plan(context.storage(), lenient, List.of(file), asRead));
      }
    }
    whole.sort(Comparator.comparing(SourceFile::listed, options.order()::compare));
    splits.addAll(layout.plan(context.storage(), lenient, whole, Budget.UNLIMITED));
    return splits;
  }

  @Override
  public long size() {
    return ledger.doneBytes() + ledger.waitingBytes();
  }

  @Override
  public void close() {}

  private boolean isDrained() {
    return ledger.next() == ledger.end();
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
    for (LedgerEntry entry : ledger.unfinished()) {
      if (context.end() != SourceContext.End.OPEN
          || !reading.patience().mayGrow(lister.locate(entry))) {
        ledger.enqueue(entry);
      }
    }
    fresh.stream().sorted(options.order()::compare).forEach(ledger::add);
    long now = context.clock().millis();
    // A folder that shows no file at all may be a mount that is lost.
    if (now >= nextForgetMillis && !ledger.listed().isEmpty()) {
      ledger.forgetDeletedBefore(now - REMEMBER_DELETED.toMillis());
      nextForgetMillis = now + FORGET_EVERY.toMillis();
    }
    store.flush();
  }
}
