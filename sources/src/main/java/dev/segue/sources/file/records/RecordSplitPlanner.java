package dev.segue.sources.file.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.segue.formats.RecordFormat;
import dev.segue.formats.compression.Codec;
import dev.segue.sources.file.listing.Bookmark;
import dev.segue.sources.file.listing.SourceFile;
import dev.segue.sources.file.split.Budget;
import dev.segue.sources.file.split.FileColumns;
import dev.segue.sources.file.split.ReadSpec;
import dev.segue.sources.file.split.SizeEstimate;
import dev.segue.sources.file.split.SplitPlanner;
import dev.segue.sources.file.split.SplitResult;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;

/**
 * Plans batches of files whose records are found only by reading them. Files that are expected to
 * fit the batch are read whole, in parallel; the one that is not is read until the budget is spent.
 */
public final class RecordSplitPlanner implements SplitPlanner {
  /** Until something has been read, files are taken to hold short records. */
  private static final SizeEstimate PLAIN_GUESS = new SizeEstimate(32, 1, 64);

  private static final SizeEstimate COMPRESSED_GUESS = new SizeEstimate(2, 1, 64);

  /** A file is read by one task, so a batch may pass its aim in rows to have this many splits. */
  private static final int SIDE_BY_SIDE = 8;

  /** A shorter file says little of those that make a backlog long. */
  private static final int LEAST_MEASURED_BYTES = 1 << 20;

  private static final int MEASURED_RECORDS = 512;

  private final RecordFormat format;

  private SizeEstimate plain = SizeEstimate.UNKNOWN;
  private SizeEstimate compressed = SizeEstimate.UNKNOWN;

  public RecordSplitPlanner(RecordFormat format) {
    this.format = format;
  }

  @Override
  public SourceColumns columnsOf(Storage storage, List<SourceFile> files) throws IOException {
    return format.columnsOf(storage, files.stream().map(SourceFile::path).toList());
  }

  @Override
  public List<Split> plan(Storage storage, ReadSpec spec, List<SourceFile> files, Budget budget)
      throws IOException {
    if (budget.strict()) {
      // Only one reader, going through the files in turn, can stop at an exact count.
      List<SourceFile> enough =
          new ArrayList<>(files.subList(0, (int) Math.min(files.size(), budget.rows())));
      long rows = 0;
      for (int i = 0; i < enough.size() && rows < budget.rows(); i++) {
        rows += densityOf(enough.get(i)).recordsIn(enough.get(i).listed().length());
      }
      return List.of(new RecordSplit(format, spec, enough, budget, Math.min(rows, budget.rows())));
    }
    List<RecordSplit> splits = pack(storage, spec, files, budget);
    if (plain.fileBytes() == 0 && !takeAll(splits, files)) {
      plain = measureStart(storage, spec, files.get(0));
      if (plain.fileBytes() > 0) {
        splits = pack(storage, spec, files, budget);
      }
    }
    return List.copyOf(splits);
  }

  @Override
  public boolean outrunsSurvey(
      Storage storage, ReadSpec spec, List<SourceFile> files, Budget budget) throws IOException {
    return !budget.strict() && takeAll(pack(storage, spec, files, budget), files);
  }

  private static boolean takeAll(List<RecordSplit> splits, List<SourceFile> files) {
    return splits.stream()
            .filter(split -> split.budget().equals(Budget.UNLIMITED))
            .mapToInt(split -> split.files().size())
            .sum()
        == files.size();
  }

  /** What a file's first records tell, if it is plain text that can be read. */
  private SizeEstimate measureStart(Storage storage, ReadSpec spec, SourceFile file)
      throws IOException {
    if (file.isCompressed()
        || file.listed().length() < LEAST_MEASURED_BYTES
        || startsCompressed(storage, file)) {
      return SizeEstimate.UNKNOWN;
    }
    FileColumns columns =
        new FileColumns(file, spec, format.matchesByName(), OpenRecords.UNREPORTED);
    try (OpenRecords records =
        requireNonNull(
            new OpenRecords.Opener(format::open, storage, file.from(null), columns)
                .resume(false))) {
      Batch first = records.next(MEASURED_RECORDS, columns);
      return first == null || first.size() < records.records()
          ? SizeEstimate.UNKNOWN
          : new SizeEstimate(records.offset(), records.records(), first.estimateBytes());
    } catch (SegueException | NoSuchFileException e) {
      // The split that reads the file reports it.
      return SizeEstimate.UNKNOWN;
    }
  }

  private List<RecordSplit> pack(
      Storage storage, ReadSpec spec, List<SourceFile> files, Budget budget) throws IOException {
    List<RecordSplit> splits = new ArrayList<>();
    Budget left = budget;
    int next = 0;
    while (next < files.size()) {

      List<SourceFile> pack = new ArrayList<>();
      long rows = 0;
      while (next < files.size() && rows < PACKED_ROWS && pack.size() < PACKED_FILES) {
        SourceFile file = files.get(next);
        long length = unreadLength(storage, file);
        SizeEstimate estimate = densityOf(file);
        boolean stretches =
            splits.size() < SIDE_BY_SIDE
                && estimate.recordsIn(length) <= SIDE_BY_SIDE / 2 * budget.rows();
        long spareRows = stretches ? (SIDE_BY_SIDE - 1) * budget.rows() : 0;
        boolean endsEarly = next == files.size() - 1 && budget.lastFileRows() != Long.MAX_VALUE;
        if (endsEarly
            || estimate.recordsIn(length) > left.rows() + spareRows
            || estimate.decodedBytesIn(length) > left.bytes()) {
          break;
        }
        pack.add(file);
        rows += estimate.recordsIn(length);
        left = left.less(estimate.recordsIn(length), estimate.decodedBytesIn(length));
        next++;
      }
      if (pack.isEmpty()) {
        if (!left.isSpent()) {
          Budget rest = next == files.size() - 1 ? left.forLastFile() : left;
          splits.add(new RecordSplit(format, spec, List.of(files.get(next)), rest, rest.rows()));
        }
        break;
      }
      splits.add(new RecordSplit(format, spec, pack, Budget.UNLIMITED, rows));
    }
    return splits;
  }

  @Override
  public void observe(SplitResult result) {
    plain = result.plain().fileBytes() > 0 ? blend(plain, result.plain()) : plain;
    compressed =
        result.compressed().fileBytes() > 0 ? blend(compressed, result.compressed()) : compressed;
  }

  @Override
  public String describeParsing() {
    return format.getClass().getSimpleName() + NodeJson.compact(NodeWriter.write(format));
  }

  @Override
  public Scanner scanner() {
    return new RecordScanner(format);
  }

  private SizeEstimate densityOf(SourceFile file) {
    // Add one guessed record, so that files with no records are never estimated to cost nothing.
    return file.isCompressed() ? compressed.plus(COMPRESSED_GUESS) : plain.plus(PLAIN_GUESS);
  }

  /**
   * Older samples fade, so that the guess follows an archive whose records change over the years.
   */
  private static SizeEstimate blend(SizeEstimate old, SizeEstimate latest) {
    return new SizeEstimate(old.fileBytes() / 2, old.records() / 2, old.decodedBytes() / 2)
        .plus(latest);
  }

  /** A cursor counts bytes once decoded, so it tells what is left only of plain text. */
  private static long unreadLength(Storage storage, SourceFile file) throws IOException {
    Bookmark bookmark = file.bookmark();
    long length = file.listed().length();
    if (bookmark == null || bookmark.offset() >= length || file.isCompressed()) {
      return length;
    }
    return startsCompressed(storage, file) ? length : length - bookmark.offset();
  }

  static boolean startsCompressed(Storage storage, SourceFile file) throws IOException {
    try (InputFile input = storage.open(file.path())) {
      byte[] head = input.streamFrom(0).readNBytes(Codec.HEAD_BYTES);
      return Codec.of(file.path(), head, head.length) != null
          || new String(head, UTF_8).startsWith("Obj\1");
    } catch (NoSuchFileException e) {
      // Ignore the failure: the split that reads the file reports it.
      return false;
    }
  }

  private record RecordScanner(RecordFormat format) implements Scanner {
    @Override
    public boolean matchesByName() {
      return format.matchesByName();
    }

    @Override
    public void scan(
        Worker worker, SourceFile file, FileColumns columns, int batchRecords, BatchConsumer out)
        throws IOException {
      OpenRecords records =
          new OpenRecords.Opener(format::skim, worker.storage(), file, columns).resume(false);
      if (records == null) {
        return;
      }
      try (records) {
        if (batchRecords >= Batch.ROWS) {
          records.useThreads(worker.spareThreads());
        }
        for (Batch batch = records.next(batchRecords, columns);
            batch != null;
            batch = records.next(batchRecords, columns)) {
          out.accept(batch);
        }
      }
    }
  }
}
