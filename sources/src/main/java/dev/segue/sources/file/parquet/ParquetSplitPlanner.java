package dev.segue.sources.file.parquet;

import dev.segue.formats.parquet.ParquetFile;
import dev.segue.sources.file.listing.SourceFile;
import dev.segue.sources.file.split.Budget;
import dev.segue.sources.file.split.EventTimeFloors;
import dev.segue.sources.file.split.FileColumns;
import dev.segue.sources.file.split.ReadSpec;
import dev.segue.sources.file.split.SplitPlanner;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.Vectors;
import dev.segue.storage.InputFile;
import dev.segue.storage.ParallelCalls;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Scanner;

/** Plans batches of Parquet files from their footers, which give exact counts. */
public final class ParquetSplitPlanner implements SplitPlanner {
  private final FooterCache footers = new FooterCache();

  @Override
  public SourceColumns columnsOf(Storage storage, List<SourceFile> files) throws IOException {
    StoredColumns union = new StoredColumns();
    String anyPath = files.get(0).path();
    // Work in rounds, so that few footers are in memory at once.
    for (int from = 0; from < files.size(); from += PACKED_FILES) {
      List<SourceFile> round = files.subList(from, Math.min(files.size(), from + PACKED_FILES));
      List<StoredColumns.InFile> stored =
          ParallelCalls.each(
              anyPath,
              round,
              file -> StoredColumns.InFile.of(file.shown(), footers.of(storage, file)));
      stored.forEach(union::add);
    }
    return union.columns();
  }

  @Override
  public List<Split> plan(Storage storage, ReadSpec spec, List<SourceFile> files, Budget budget)
      throws IOException {
    return new ParquetBatchBuilder(storage, footers, spec, budget).plan(files);
  }

  @Override
  public String describeParsing() {
    return "parquet";
  }

  @Override
  public Optional<EventTimeFloors> floorsOf(
      Storage storage, SourceFile file, String column, long coarsestRows) throws IOException {
    ParquetFile footer = footers.of(storage, file);
    EventTimeFloors.Builder floors = new EventTimeFloors.Builder();
    long end = 0;
    for (int group = 0; group < footer.rowGroups(); group++) {
      OptionalLong least = footer.leastTimestamp(group, column);
      if (least.isEmpty() || footer.rows(group) > coarsestRows) {
        return Optional.empty();
      }
      end += footer.rows(group);
      floors.add(end, least.getAsLong());
    }
    return Optional.of(floors.build());
  }

  @Override
  public Scanner scanner() {
    return new ParquetScanner();
  }

  private record ParquetScanner() implements Scanner {
    @Override
    public boolean matchesByName() {
      return true;
    }

    @Override
    public void scan(
        Worker worker, SourceFile file, FileColumns columns, int batchRecords, BatchConsumer out)
        throws IOException {
      try (InputFile input = worker.storage().open(file.path())) {
        ParquetFile footer = ParquetFile.read(input, file.shown());
        long skipped = file.recordsRead();
        for (int group = 0; group < footer.rowGroups(); group++) {
          if (skipped < footer.rows(group)) {
            footer.read(
                input,
                group,
                skipped,
                footer.rows(group),
                columns.stored(),
                batch -> cut(batch, batchRecords, out),
                columns);
          }
          skipped = Math.max(0, skipped - footer.rows(group));
        }
      }
    }

    private static void cut(Batch batch, int mostRows, BatchConsumer out) throws IOException {
      if (batch.size() <= mostRows) {
        out.accept(batch);
        return;
      }
      for (int from = 0; from < batch.size(); from += mostRows) {
        int[] rows = Vectors.range(from, Math.min(batch.size(), from + mostRows));
        out.accept(batch.select(rows, rows.length));
      }
    }
  }
}
