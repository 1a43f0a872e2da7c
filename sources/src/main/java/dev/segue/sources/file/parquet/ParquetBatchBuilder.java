package dev.segue.sources.file.parquet;

import dev.segue.formats.Cursor;
import dev.segue.formats.UnfinishedFileException;
import dev.segue.formats.parquet.ParquetFile;
import dev.segue.sources.file.listing.Bookmark;
import dev.segue.sources.file.listing.ListedFile;
import dev.segue.sources.file.listing.SourceFile;
import dev.segue.sources.file.split.Budget;
import dev.segue.sources.file.split.ReadSpec;
import dev.segue.sources.file.split.SplitPlanner;
import dev.segue.sources.file.split.SplitResult;
import dev.segue.sources.file.split.SplitResult.Outcome;
import dev.segue.sources.file.split.SplitResult.Stop;
import dev.segue.spi.source.Split;
import dev.segue.storage.ParallelCalls;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one batch out of the waiting Parquet files: small row groups share a split, and large ones
 * make several.
 */
final class ParquetBatchBuilder {
  private static final long MOST_SPLIT_ROWS = 4 * SplitPlanner.PACKED_ROWS;

  private final Storage storage;
  private final FooterCache footers;
  private final ReadSpec spec;
  private final Budget budget;
  private final List<Split> splits = new ArrayList<>();
  private Budget left;
  private List<ParquetSplit.Range> ranges = new ArrayList<>();
  private SplitResult.Builder result = new SplitResult.Builder();
  private long rowsInSplit;
  private boolean full;

  /** A file as it now is. One that is empty, or still being written, has no content. */
  private record Found(SourceFile file, FooterCache.@Nullable Identified content) {}

  ParquetBatchBuilder(Storage storage, FooterCache footers, ReadSpec spec, Budget budget) {
    this.storage = storage;
    this.footers = footers;
    this.spec = spec;
    this.budget = budget;
    left = budget;
  }

  List<Split> plan(List<SourceFile> files) throws IOException {
    int next = 0;
    while (next < files.size() && !full) {
      String anyPath = files.get(next).path();
      List<SourceFile> round =
          files.subList(next, Math.min(files.size(), next + ParallelCalls.width(anyPath)));
      for (Optional<Found> found : ParallelCalls.each(anyPath, round, this::find)) {
        if (!full) {
          // Call `take` before reading `result`: it may end the split, and the outcome belongs to
          // the next one.
          Outcome outcome =
              take(
                  files.get(next),
                  found,
                  next == files.size() - 1 ? budget.lastFileRows() : Long.MAX_VALUE);
          result.add(outcome);
          full |= left.isSpent();
          next++;
        }
      }
    }
    endSplit();
    return splits;
  }

  private Optional<Found> find(SourceFile listed) throws IOException {
    Optional<SourceFile> current = listed.current(storage);
    while (current.isPresent()) {
      SourceFile file = current.get();
      boolean mayGrow = spec.unfinishedFiles().mayGrow(file);
      try {
        return Optional.of(
            new Found(file, file.listed().length() == 0 ? null : footers.identify(storage, file)));
      } catch (UnfinishedFileException e) {
        if (!mayGrow) {
          throw e;
        } else if (!spec.unfinishedFiles().retries(false)) {
          return Optional.of(new Found(file, null));
        }
      }
      spec.unfinishedFiles().await(file);
      current = file.current(storage);
    }
    return Optional.empty();
  }

  private Outcome take(SourceFile listed, Optional<Found> found, long mostRows) {
    if (found.isEmpty()) {
      result.gap(spec.vanished(listed));
      return Outcome.unmoved(listed, Stop.FINISHED);
    }
    SourceFile file = found.get().file();
    FooterCache.Identified content = found.get().content();
    if (content == null) {
      return withoutFooter(file);
    }
    Bookmark from = file.bookmark();
    boolean rewritten = from != null && !isSameFile(from, file.listed(), content.ends());
    if (rewritten) {
      result.gap(spec.rewritten(file));
    }
    if (rewritten || (from != null && from.cursor() == null)) {
      return new Outcome(
          file.listed(), Bookmark.after(file.listed(), content.ends()), Stop.FINISHED);
    }
    ParquetFile footer = content.footer();
    long total = 0;
    long row = file.recordsRead();
    for (int group = 0; group < footer.rowGroups(); group++) {
      long first = total;
      total += footer.rows(group);
      if (!full && row < total) {
        row +=
            takeGroup(
                file,
                footer,
                group,
                row - first,
                Math.min(total - row, mostRows - (row - file.recordsRead())));
        full = row < total;
      }
    }
    if (row == 0 && total > 0) {
      return Outcome.unmoved(file, Stop.PAUSED);
    }
    Cursor cursor =
        new Cursor(row, (long) ((double) file.listed().length() * row / Math.max(1, total)), 0);
    return new Outcome(
        file.listed(),
        new Bookmark(file.listed(), cursor, 0, content.ends()),
        row == total ? Stop.FINISHED : Stop.PAUSED);
  }

  private Outcome withoutFooter(SourceFile file) {
    if (file.listed().length() > 0) {
      return Outcome.unmoved(file, Stop.HELD_BACK);
    } else if (file.bookmark() != null) {
      result.gap(spec.rewritten(file));
    }
    return Outcome.unmoved(file, Stop.FINISHED);
  }

  private static boolean isSameFile(Bookmark from, ListedFile now, long ends) {
    if (from.file().length() != now.length()) {
      return false;
    } else if (from.ends() != null) {
      return from.ends() == ends;
    }
    // The first release kept the tail's checksum alone, and only of a partly read file.
    return from.cursor() == null || (int) from.checksum() == (int) ends;
  }

  /** Takes what fits of some rows of a group, and returns how many rows that is. */
  private long takeGroup(SourceFile file, ParquetFile footer, int group, long fromRow, long rest) {
    double rowBytes =
        Math.max(
            (double) footer.uncompressedBytes(group) / footer.rows(group),
            (double) Long.BYTES * spec.projection().used().size());
    long fitting =
        left.isSpent()
            ? 0
            : Math.min(left.rows(), Math.max(1, (long) (left.bytes() / Math.max(1, rowBytes))));
    boolean mostlyFull = left.rows() < budget.rows() / 2 || left.bytes() < budget.bytes() / 2;
    if (fitting < rest && mostlyFull && !budget.strict()) {
      // Resuming inside a group reads its dictionaries twice, so the group waits for the next
      // batch.
      return 0;
    }
    long count = Math.min(rest, fitting);
    long pieces = (count + MOST_SPLIT_ROWS - 1) / MOST_SPLIT_ROWS;
    long row = fromRow;
    for (long piece = pieces; piece > 0; piece--) {
      long size = (fromRow + count - row) / piece;
      if (rowsInSplit >= SplitPlanner.PACKED_ROWS || ranges.size() >= SplitPlanner.PACKED_FILES) {
        endSplit();
      }
      ranges.add(new ParquetSplit.Range(file, group, row, row + size));
      rowsInSplit += size;
      result.count(size);
      row += size;
    }
    left = left.less(count, (long) (count * rowBytes));
    return count;
  }

  private void endSplit() {
    splits.add(new ParquetSplit(spec, ranges, rowsInSplit, result.build()));
    ranges = new ArrayList<>();
    result = new SplitResult.Builder();
    rowsInSplit = 0;
  }
}
