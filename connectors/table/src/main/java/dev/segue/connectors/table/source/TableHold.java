package dev.segue.connectors.table.source;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.table.Bounds;
import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.DataFileReader;
import dev.segue.connectors.table.TableColumn;
import dev.segue.formats.parquet.ParquetFile;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.EventTime;
import dev.segue.spi.source.Hold;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.storage.InputFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Finds the least event time in the waiting files: from the table's statistics, or else by reading
 * the files ahead.
 */
final class TableHold {
  private static final int FILES_PER_SURVEY = 8192;

  private final EventTime time;
  private final SourceContext context;

  /** Ascending in turn and in time, so the first is always the least. */
  private final Deque<Floor> floors = new ArrayDeque<>();

  private long indexed;

  /** No row of a file below {@code endRow} is earlier than this. */
  private record Floor(
      long turn, Pending.Read read, long endRow, long micros, boolean isStatistic) {}

  TableHold(EventTime time, SourceContext context) {
    this.time = time;
    this.context = context;
  }

  Hold of(ReadQueue queue) throws IOException {
    indexed = Math.max(indexed, queue.firstTurn());
    while (indexed < queue.endTurn()) {
      index(queue, Math.min(queue.endTurn(), indexed + FILES_PER_SURVEY));
    }
    long row = queue.nextRow();
    while (!floors.isEmpty()
        && (floors.getFirst().turn() < queue.firstTurn()
            || (floors.getFirst().turn() == queue.firstTurn()
                && floors.getFirst().endRow() <= row))) {
      floors.removeFirst();
    }
    if (floors.isEmpty()) {
      return Hold.NONE;
    }
    Iterator<Floor> ascending = floors.iterator();
    Floor least = ascending.next();
    long micros =
        least.isStatistic() && least.turn() == queue.firstTurn() && row > 0
            ? leastFrom(least, row)
            : least.micros();
    Floor next = ascending.hasNext() ? ascending.next() : null;
    return next != null && next.micros() < micros
        ? holdOf(next, next.micros())
        : holdOf(least, micros);
  }

  private Hold holdOf(Floor floor, long micros) {
    return new Hold.NotBefore(micros, context.display(floor.read().file().path()));
  }

  private void index(ReadQueue queue, long end) throws IOException {
    Map<Long, List<Floor>> found = new TreeMap<>();
    Map<Long, Pending.Read> unknown = new LinkedHashMap<>();
    for (long turn = indexed; turn < end; turn++) {
      if (queue.at(turn) instanceof Pending.Read read) {
        OptionalLong stated = statistic(read);
        found.put(
            turn,
            List.of(
                new Floor(
                    turn,
                    read,
                    Long.MAX_VALUE,
                    stated.orElse(Long.MIN_VALUE),
                    stated.isPresent())));
        if (stated.isEmpty() && time.isPredictable()) {
          unknown.put(turn, read);
        }
      }
    }
    if (!unknown.isEmpty()) {
      Iterator<EventTime.Survey> surveys =
          time.survey(
                  unknown.values().stream()
                      .<Split>map(
                          read ->
                              new SurveySplit(
                                  read.columns(), time.projection().withPositions(), read.file()))
                      .toList())
              .iterator();
      unknown.forEach(
          (turn, read) ->
              floorsOf(turn, read, surveys.next())
                  .ifPresent(surveyed -> found.put(turn, surveyed)));
    }
    found.values().stream()
        .flatMap(List::stream)
        .filter(floor -> floor.micros() < Long.MAX_VALUE)
        .forEach(this::append);
    indexed = end;
  }

  private void append(Floor floor) {
    while (!floors.isEmpty() && floors.getLast().micros() >= floor.micros()) {
      floors.removeLast();
    }
    floors.addLast(floor);
  }

  private OptionalLong statistic(Pending.Read read) {
    int column = time.plainColumn().map(context.columns().schema()::find).orElse(-1);
    return column < 0 || !read.columns().get(column).type().isTimestamp()
        ? OptionalLong.empty()
        : read.file().bounds().of(column).stream().mapToLong(Bounds.Range::least).findFirst();
  }

  /** A file that takes many batches would freeze the watermark, so its row groups are asked. */
  private long leastFrom(Floor floor, long row) throws IOException {
    Pending.Read read = floor.read();
    String column = time.plainColumn().orElseThrow();
    try (InputFile input = context.storage().open(read.file().path())) {
      ParquetFile footer =
          new DataFileReader(read.columns(), time.projection())
              .footerOf(input, DataFileReader.Range.whole(read.file()));
      long least = footer.schema().find(column) < 0 ? floor.micros() : Long.MAX_VALUE;
      for (int group = 0; group < footer.rowGroups(); group++) {
        if (footer.rowsBefore(group + 1) > row) {
          least = Math.min(least, footer.leastTimestamp(group, column).orElse(floor.micros()));
        }
      }
      return Math.max(least, floor.micros());
    } catch (NoSuchFileException e) {
      return floor.micros();
    }
  }

  /** Empty if the file could not be read, which a batch will report. */
  private static Optional<List<Floor>> floorsOf(
      long turn, Pending.Read read, EventTime.Survey survey) {
    if (!(survey.result() instanceof Node.Items ends)
        || ends.items().size() != survey.leastMicros().length) {
      return Optional.empty();
    }
    return Optional.of(
        IntStream.range(0, ends.items().size())
            .mapToObj(
                batch ->
                    new Floor(
                        turn,
                        read,
                        NodeReader.read(ends.items().get(batch), Long.class),
                        survey.leastMicros()[batch],
                        false))
            .toList());
  }

  /** Reads a file's times, and returns the row at which each batch ended. */
  private record SurveySplit(List<TableColumn> columns, Projection projection, DataFile file)
      implements Split {
    @Override
    public long estimatedRows() {
      return file.rows();
    }

    @Override
    public Node read(Worker worker, ReadProblems problems, BatchConsumer out) throws IOException {
      List<Long> ends = new ArrayList<>();
      try {
        new DataFileReader(columns, projection)
            .read(
                worker,
                DataFileReader.Range.whole(file),
                (bounds, rows) -> false,
                problems,
                batch -> {
                  out.accept(batch);
                  ends.add(
                      requireNonNull(requireNonNull(batch.origin()).positions())[batch.size() - 1]);
                });
        return NodeWriter.write(ends);
      } catch (SegueException | NoSuchFileException e) {
        return Node.scalar(null);
      }
    }
  }
}
