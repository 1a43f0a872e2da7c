package dev.segue.sources.file.records;

import dev.segue.formats.RecordFormat;
import dev.segue.formats.UnfinishedFileException;
import dev.segue.sources.file.listing.Bookmark;
import dev.segue.sources.file.listing.FileFingerprint;
import dev.segue.sources.file.listing.ListedFile;
import dev.segue.sources.file.listing.SourceFile;
import dev.segue.sources.file.split.Budget;
import dev.segue.sources.file.split.FileColumns;
import dev.segue.sources.file.split.ReadSpec;
import dev.segue.sources.file.split.SizeEstimate;
import dev.segue.sources.file.split.SplitResult;
import dev.segue.sources.file.split.SplitResult.Outcome;
import dev.segue.sources.file.split.SplitResult.Stop;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.option.Node;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads text or Avro files in order, until they end or the budget is spent. */
record RecordSplit(
    RecordFormat format, ReadSpec spec, List<SourceFile> files, Budget budget, long estimatedRows)
    implements Split {
  /** A source pauses in one file at a time, so one reader is kept at most. */
  private static final String KEPT = "the reader of the partly read file";

  @Override
  public Split withAllColumns() {
    return new RecordSplit(
        format,
        spec.whole(),
        files,
        new Budget(budget.rows(), Long.MAX_VALUE, budget.strict()),
        estimatedRows);
  }

  @Override
  public Node read(Worker worker, ReadProblems problems, BatchConsumer out) throws IOException {
    return new Run(worker, problems, out).readAll();
  }

  private final class Run {
    private final Worker worker;
    private final ReadProblems problems;
    private final BatchConsumer out;
    private final SplitResult.Builder result = new SplitResult.Builder();
    private Budget left = budget;

    Run(Worker worker, ReadProblems problems, BatchConsumer out) {
      this.worker = worker;
      this.problems = problems;
      this.out = out;
    }

    Node readAll() throws IOException {
      for (int i = 0; i < files.size() && !left.isSpent(); i++) {
        result.add(readFile(files.get(i)));
      }
      return result.build();
    }

    private Outcome readFile(SourceFile listed) throws IOException {
      SourceFile file = listed;
      for (boolean waited = false; ; waited = true) {
        Optional<SourceFile> current = file.current(worker.storage());
        if (current.isEmpty()) {
          result.gap(spec.vanished(file));
          return Outcome.unmoved(file, Stop.FINISHED);
        }
        Outcome outcome = readVersion(current.get(), file.listed());
        file = current.get().from(outcome.bookmark());
        boolean hasGained = waited && file.recordsRead() > current.get().recordsRead();
        if (outcome.stop() != Stop.HELD_BACK || !spec.unfinishedFiles().retries(hasGained)) {
          return outcome;
        }
        spec.unfinishedFiles().await(file);
      }
    }

    private Outcome readVersion(SourceFile file, ListedFile expected) throws IOException {
      if (file.listed().length() == 0 && file.bookmark() == null) {
        return Outcome.unmoved(file, Stop.FINISHED);
      }
      FileColumns columns = new FileColumns(file, spec, format.matchesByName(), problems);
      boolean mayGrow = spec.unfinishedFiles().mayGrow(file);
      OpenRecords records = kept(file);
      try {
        if (records == null) {
          records =
              new OpenRecords.Opener(format::open, worker.storage(), file, columns).resume(mayGrow);
        }
      } catch (UnfinishedFileException e) {
        if (mayGrow) {
          return Outcome.unmoved(file, Stop.HELD_BACK);
        }
        throw e;
      }
      return records == null ? passOverRewritten(file, expected) : readOn(file, records, columns);
    }

    private Outcome passOverRewritten(SourceFile file, ListedFile expected) throws IOException {
      OptionalLong ends =
          FileFingerprint.checksumAt(worker.storage(), file.path(), file.listed().length());
      if (ends.isEmpty() || !expected.isSameVersion(file.listed())) {
        // The file may have been rotated, so fail the read and let the next listing find out.
        throw file.changedWhileRead();
      }
      result.gap(spec.rewritten(file));
      return new Outcome(
          file.listed(), Bookmark.after(file.listed(), ends.getAsLong()), Stop.FINISHED);
    }

    /** Reads as much as the budget allows, and then closes or keeps the reader. */
    private Outcome readOn(SourceFile file, OpenRecords records, FileColumns columns)
        throws IOException {
      boolean keep = false;
      try {
        long before = records.records();
        long decodedBytes = copy(records, columns);
        boolean atEnd = records.atEnd();
        long all = records.records();
        if (atEnd && (all > before || before == 0)) {
          double share = all == 0 ? 1 : (double) (all - before) / all;
          result.sample(
              file, new SizeEstimate(file.listed().length(), all, (long) (decodedBytes / share)));
        }
        Stop ending = records.isHoldingBack() ? Stop.HELD_BACK : Stop.FINISHED;
        Outcome outcome =
            new Outcome(file.listed(), records.bookmark(), atEnd ? ending : Stop.PAUSED);
        keep = !atEnd;
        return outcome;
      } finally {
        if (keep) {
          discardKept();
          worker.resources().keep(KEPT, records);
        } else {
          Resources.discard(records);
        }
      }
    }

    /** Gives records until the file or the budget ends, and returns about how large they were. */
    private long copy(OpenRecords records, FileColumns columns) throws IOException {
      records.useThreads(worker.spareThreads());
      long decodedBytes = 0;
      while (!left.isSpent()) {
        long before = records.records();
        Batch batch = records.next((int) Math.min(Batch.ROWS, left.rows()), columns);
        if (batch == null) {
          break;
        }
        long bytes = batch.estimateBytes();
        decodedBytes += bytes;
        left = left.less(records.records() - before, bytes);
        result.count(records.records() - before);
        out.accept(columns.complete(batch));
      }
      return decodedBytes;
    }

    private @Nullable OpenRecords kept(SourceFile file) throws IOException {
      Bookmark at = file.bookmark();
      if (at == null || !at.isIn(file.listed())) {
        return null;
      }
      OpenRecords kept = worker.resources().take(KEPT, OpenRecords.class);
      if (kept == null || kept.bookmark().equals(at)) {
        return kept;
      }
      Resources.discard(kept);
      return null;
    }

    private void discardKept() {
      OpenRecords stale = worker.resources().take(KEPT, OpenRecords.class);
      if (stale != null) {
        Resources.discard(stale);
      }
    }
  }
}
