package dev.segue.sources.file.hold;

import dev.segue.sources.file.listing.SourceFile;
import dev.segue.sources.file.split.EventTimeFloors;
import dev.segue.sources.file.split.FileColumns;
import dev.segue.sources.file.split.ReadSpec;
import dev.segue.sources.file.split.SplitPlanner;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.EventTime;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Scans the unread parts of some files for their event times, and reports which records each batch
 * covered.
 *
 * @param grain the most records in a batch
 */
public record SurveySplit(
    SplitPlanner.Scanner scanner, ReadSpec spec, List<SourceFile> files, int grain)
    implements Split {
  private static final int GUESSED_RECORD_BYTES = 64;

  /**
   * What was read of one file.
   *
   * @param ends for each batch, how many records had been read by its end
   */
  record Scanned(List<Long> ends, boolean whole) {}

  record Result(List<Scanned> files) {}

  @Override
  public long estimatedRows() {
    return 1
        + files.stream().mapToLong(file -> file.listed().length()).sum() / GUESSED_RECORD_BYTES;
  }

  @Override
  public Node read(Worker worker, ReadProblems problems, BatchConsumer out) throws IOException {
    List<Scanned> scanned = new ArrayList<>();
    for (SourceFile file : files) {
      scanned.add(scan(worker, file, out));
    }
    return NodeWriter.write(new Result(scanned));
  }

  /** Adds the floors of the files that were read to their end. */
  void interpret(EventTime.Survey survey, Map<String, EventTimeFloors> floorsByName) {
    List<Scanned> scanned = NodeReader.read(survey.result(), Result.class).files();
    if (scanned.stream().mapToInt(file -> file.ends().size()).sum()
        != survey.leastMicros().length) {
      // A step failed in the middle of a batch, so times cannot be matched to files.
      return;
    }
    int batch = 0;
    for (int i = 0; i < files.size(); i++) {
      EventTimeFloors.Builder floors = new EventTimeFloors.Builder();
      for (long end : scanned.get(i).ends()) {
        floors.add(end, survey.leastMicros()[batch++]);
      }
      if (scanned.get(i).whole()) {
        floorsByName.put(files.get(i).listed().name(), floors.build());
      }
    }
  }

  private Scanned scan(Worker worker, SourceFile file, BatchConsumer out) throws IOException {
    RecordCount count = new RecordCount();
    count.records = file.recordsRead();
    List<Long> ends = new ArrayList<>();
    try {
      FileColumns columns = new FileColumns(file, spec, scanner.matchesByName(), count);
      scanner.scan(
          worker,
          file,
          columns,
          grain,
          stored -> {
            Batch batch = columns.complete(stored);
            out.accept(batch);
            count.records += batch.size();
            ends.add(count.records);
          });
      return new Scanned(ends, true);
    } catch (SegueException | NoSuchFileException e) {
      return new Scanned(ends, false);
    }
  }

  /** Bad records have no time, but they count towards a bookmark. */
  private static final class RecordCount implements ReadProblems {
    private long records;

    @Override
    public void malformed(String position, String record, String message) {
      records++;
    }

    @Override
    public void unknownField(String name, String position) {}
  }
}
