package dev.segue.sources.file.hold;

import dev.segue.sources.file.listing.FileOptions;
import dev.segue.sources.file.listing.SourceFile;
import dev.segue.sources.file.split.EventTimeFloors;
import dev.segue.sources.file.split.ReadSpec;
import dev.segue.sources.file.split.SplitPlanner;
import dev.segue.sources.file.split.UnfinishedFilePolicy;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.EventTime;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.ParallelCalls;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Computes each file's {@link EventTimeFloors}. It skips a file that cannot be read, which is
 * reported when a batch reaches it.
 *
 * @param batchRows the most rows that a batch takes, and so the grain at which the hold should move
 */
public record Surveyor(
    SplitPlanner planner, EventTime time, SourceContext context, long batchRows) {
  private static final long PACKED_BYTES = 4 << 20;

  /** Bounds a huge file's findings when batches are tiny. */
  private static final long FILE_BYTES_PER_RECORD_OF_GRAIN = 1 << 20;

  /** The answers that need no reading of rows. */
  Map<String, EventTimeFloors> fromStatistics(List<SourceFile> files) throws IOException {
    Map<String, EventTimeFloors> found = new HashMap<>();
    Optional<String> column = time.plainColumn();
    if (column.isEmpty() || files.isEmpty()) {
      return found;
    }
    List<Optional<EventTimeFloors>> answers =
        ParallelCalls.each(files.get(0).path(), files, file -> fromStatistics(file, column.get()));
    for (int i = 0; i < files.size(); i++) {
      String name = files.get(i).listed().name();
      answers.get(i).ifPresent(floors -> found.put(name, floors));
    }
    return found;
  }

  /** Reads what the time needs of the files, as tasks. */
  Map<String, EventTimeFloors> survey(List<SourceFile> files) throws IOException {
    return survey(files, batchRows);
  }

  /** The same, with a time for about every so many records. */
  Map<String, EventTimeFloors> survey(List<SourceFile> files, long wantedGrain) throws IOException {
    Map<String, EventTimeFloors> found = new HashMap<>();
    List<SurveySplit> splits = splitsOf(files, wantedGrain);
    List<EventTime.Survey> surveys =
        splits.isEmpty() ? List.of() : time.survey(List.copyOf(splits));
    for (int i = 0; i < splits.size(); i++) {
      splits.get(i).interpret(surveys.get(i), found);
    }
    return found;
  }

  private Optional<EventTimeFloors> fromStatistics(SourceFile file, String column)
      throws IOException {
    if (file.folderValues().keySet().stream().anyMatch(column::equalsIgnoreCase)) {
      return Optional.empty();
    }
    try {
      // Ignore statistics that span many batches, since they would freeze the watermark for all of
      // them.
      return planner.floorsOf(
          context.storage(),
          file,
          column,
          batchRows > Long.MAX_VALUE / 4 ? Long.MAX_VALUE : 4 * batchRows);
    } catch (SegueException | NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private List<SurveySplit> splitsOf(List<SourceFile> files, long wantedGrain) {
    ReadSpec spec =
        new ReadSpec(
            time.projection(),
            context.columns().schema().size(),
            context.columns().fromFolders(),
            FileOptions.OnGap.WARN,
            UnfinishedFilePolicy.NONE);
    List<SurveySplit> splits = new ArrayList<>();
    int next = 0;
    while (next < files.size()) {
      List<SourceFile> pack = new ArrayList<>();
      long bytes = 0;
      while (next < files.size()
          && bytes < PACKED_BYTES
          && pack.size() < SplitPlanner.PACKED_FILES) {
        SourceFile file = files.get(next++);
        bytes += file.listed().length();
        // Times are kept by record number, so survey from the start if the bookmark has no record
        // count.
        pack.add(file.recordsRead() == 0 ? file.from(null) : file);
      }
      int grain =
          (int) Math.min(Batch.ROWS, Math.max(wantedGrain, bytes / FILE_BYTES_PER_RECORD_OF_GRAIN));
      splits.add(new SurveySplit(planner.scanner(), spec, pack, grain));
    }
    return splits;
  }
}
