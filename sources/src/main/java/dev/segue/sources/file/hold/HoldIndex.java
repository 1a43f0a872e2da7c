package dev.segue.sources.file.hold;

import static java.util.Objects.requireNonNull;

import dev.segue.sources.file.listing.ListedFile;
import dev.segue.sources.file.listing.Lister;
import dev.segue.sources.file.listing.SourceFile;
import dev.segue.sources.file.split.EventTimeFloors;
import dev.segue.sources.file.tracking.FileTracker;
import dev.segue.sources.file.tracking.TrackedFile;
import dev.segue.spi.source.Hold;
import dev.segue.spi.source.Preview;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Finds the least event time in the waiting files, which the watermark must not pass. It merges the
 * files' {@link EventTimeFloors} into one ascending list, so the answer is always the first entry.
 */
public final class HoldIndex {
  /** Findings are kept after each round, so that a restart loses little of a long survey. */
  private static final int FILES_PER_ROUND = 8192;

  /**
   * A preview tells apart at least this many parts of the backlog, if it has the records for that.
   */
  private static final int LEAST_PARTS = 256;

  private static final int FINEST_GRAIN = 64;

  private final FileTracker tracker;
  private final Lister lister;
  private final Surveyor surveyor;
  private final SurveyStore kept;
  private final Deque<Step> steps = new ArrayDeque<>();
  private final NavigableMap<Long, Indexed> files = new TreeMap<>();
  private final long revision;
  private Map<ListedFile, Long> heldBack = Map.of();
  private long filesIndexed;
  private long filesRefined;
  private long waitingRecords;

  private record Step(long turn, long endRecord, long micros) {}

  /** A waiting file's records, and whether only statistics have told their times. */
  private record Indexed(long records, boolean fromStatistics) {}

  /** Where a batch ends: after so many files, and so many unread rows of the last. */
  public record Cut(int files, long lastFileRows) {}

  public HoldIndex(FileTracker tracker, Lister lister, Surveyor surveyor, SurveyStore kept) {
    this.tracker = tracker;
    this.lister = lister;
    this.surveyor = surveyor;
    this.kept = kept;
    revision = tracker.revision();
  }

  public boolean isCurrent() {
    return revision == tracker.revision();
  }

  /** The hold of the waiting files, and of the last lines that are held back. */
  public Hold hold() throws IOException {
    Hold least = ofQueue();
    surveyHeldBack();
    for (Map.Entry<ListedFile, Long> end : heldBack.entrySet()) {
      if (end.getValue()
          < (least instanceof Hold.NotBefore known ? known.micros() : Long.MAX_VALUE)) {
        least = new Hold.NotBefore(end.getValue(), lister.locate(end.getKey()).shown());
      }
    }
    return least;
  }

  /** What a batch of at most so many rows and files would read. */
  public Preview preview(long mostRows, int mostFiles) throws IOException {
    ofQueue();
    long rows = 0;
    long turn = tracker.next();
    while (turn < tracker.end() && rows < mostRows && turn - tracker.next() < mostFiles) {
      rows += unreadRows(turn++);
    }
    long end = turn;
    return new Preview(
        Math.min(rows, mostRows),
        end == tracker.end() && rows <= mostRows,
        () -> floors(end, mostRows));
  }

  /** Where a batch of so many rows ends, as {@link #preview} counts them. */
  public Cut cutAfter(long rows) {
    long left = rows;
    long turn = tracker.next();
    while (turn < tracker.end() - 1 && unreadRows(turn) < left) {
      left -= unreadRows(turn++);
    }
    return new Cut(
        (int) (turn - tracker.next() + 1), left < unreadRows(turn) ? left : Long.MAX_VALUE);
  }

  public void forgetRead() throws IOException {
    kept.deleteRead();
  }

  /** A file counts for at least one row, so that one with no time has a place among the rest. */
  private long unreadRows(long turn) {
    return Math.max(
        1,
        requireNonNull(files.get(turn)).records()
            - tracker.at(turn).locatedBy(lister).recordsRead());
  }

  /** The steps in the files before a turn, and the first one after so many rows. */
  private List<Preview.Floor> floors(long endTurn, long mostRows) throws IOException {
    refine(endTurn);
    ofQueue();
    List<Preview.Floor> floors = new ArrayList<>();
    long turn = tracker.next();
    long rowsThroughTurn = unreadRows(turn);
    for (Step step : steps) {
      while (turn < Math.min(step.turn(), endTurn - 1)) {
        rowsThroughTurn += unreadRows(++turn);
      }
      long after = Math.max(0, requireNonNull(files.get(step.turn())).records() - step.endRecord());
      long endRow = step.turn() < endTurn ? rowsThroughTurn - after : Long.MAX_VALUE;
      floors.add(new Preview.Floor(endRow, step.micros()));
      if (endRow > mostRows) {
        break;
      }
    }
    return floors;
  }

  /**
   * Surveys the files before a turn again, if their steps are too long to stop a sparse stream at
   * another's time. Only files that are about to be read get this, so a large archive starts no
   * later.
   */
  private void refine(long endTurn) throws IOException {
    long grain = Math.max(FINEST_GRAIN, waitingRecords / LEAST_PARTS);
    Map<Long, SourceFile> coarse = new TreeMap<>();
    for (long turn = Math.max(filesRefined, tracker.next()); turn < endTurn; turn++) {
      Indexed file = requireNonNull(files.get(turn));
      if (file.records() > Math.min(grain, Batch.ROWS)
          && (file.fromStatistics() || grain < Batch.ROWS / 4)) {
        coarse.put(turn, tracker.at(turn).locatedBy(lister));
      }
    }
    filesRefined = Math.max(filesRefined, endTurn);
    if (coarse.isEmpty()) {
      return;
    }
    Map<String, EventTimeFloors> surveyed = surveyor.survey(List.copyOf(coarse.values()), grain);
    Deque<Step> front = new ArrayDeque<>();
    for (long turn = tracker.next(); turn < endTurn; turn++) {
      EventTimeFloors fine =
          coarse.containsKey(turn) ? surveyed.get(tracker.at(turn).name()) : null;
      while (!steps.isEmpty() && steps.getFirst().turn() <= turn) {
        Step step = steps.removeFirst();
        if (fine == null) {
          append(front, step);
        }
      }
      if (fine != null) {
        append(front, turn, fine);
      }
    }
    while (!front.isEmpty()) {
      Step step = front.removeLast();
      if (steps.isEmpty() || step.micros() < steps.getFirst().micros()) {
        steps.addFirst(step);
      }
    }
  }

  private Hold ofQueue() throws IOException {
    long next = tracker.next();
    while (!files.isEmpty() && files.firstKey() < next) {
      waitingRecords -= requireNonNull(files.pollFirstEntry()).getValue().records();
    }
    filesIndexed = Math.max(filesIndexed, next);
    while (filesIndexed < tracker.end()) {
      index(Math.min(tracker.end(), filesIndexed + FILES_PER_ROUND));
    }
    for (Step step = steps.peekFirst(); step != null; step = steps.peekFirst()) {
      if (step.turn() >= next) {
        SourceFile file = tracker.at(step.turn()).locatedBy(lister);
        if (step.endRecord() > file.recordsRead()) {
          return new Hold.NotBefore(step.micros(), file.shown());
        }
      }
      steps.removeFirst();
    }
    return Hold.NONE;
  }

  /** An end that cannot be read yet holds nothing, like a file that has not arrived. */
  private void surveyHeldBack() throws IOException {
    List<TrackedFile> entries = tracker.unfinished();
    Map<String, EventTimeFloors> surveyed =
        surveyor.survey(
            entries.stream()
                .filter(entry -> !heldBack.containsKey(entry.file()))
                .map(entry -> entry.locatedBy(lister))
                .toList());
    Map<ListedFile, Long> times = new LinkedHashMap<>();
    for (TrackedFile entry : entries) {
      EventTimeFloors floors = surveyed.get(entry.name());
      times.put(
          entry.file(),
          floors == null || floors.micros().length == 0
              ? heldBack.getOrDefault(entry.file(), Long.MAX_VALUE)
              : floors.micros()[0]);
    }
    heldBack = times;
  }

  private void index(long end) throws IOException {
    Map<String, EventTimeFloors> known = new HashMap<>();
    List<SourceFile> unknown = new ArrayList<>();
    for (long turn = filesIndexed; turn < end; turn++) {
      TrackedFile entry = tracker.at(turn);
      kept.take(entry.file())
          .ifPresentOrElse(
              floors -> known.put(entry.name(), floors),
              () -> unknown.add(entry.locatedBy(lister)));
    }
    Map<String, EventTimeFloors> stated = surveyor.fromStatistics(unknown);
    known.putAll(stated);
    unknown.removeIf(file -> known.containsKey(file.listed().name()));
    Map<String, EventTimeFloors> surveyed = surveyor.survey(unknown);
    kept.add(surveyed);
    known.putAll(surveyed);
    for (; filesIndexed < end; filesIndexed++) {
      String name = tracker.at(filesIndexed).name();
      EventTimeFloors floors = known.getOrDefault(name, EventTimeFloors.UNKNOWN);
      append(steps, filesIndexed, floors);
      files.put(filesIndexed, new Indexed(floors.records(), stated.containsKey(name)));
      waitingRecords += floors.records();
    }
  }

  private static void append(Deque<Step> steps, long turn, EventTimeFloors floors) {
    for (int step = 0; step < floors.ends().length; step++) {
      append(steps, new Step(turn, floors.ends()[step], floors.micros()[step]));
    }
  }

  private static void append(Deque<Step> steps, Step step) {
    while (!steps.isEmpty() && steps.getLast().micros() >= step.micros()) {
      steps.removeLast();
    }
    steps.addLast(step);
  }
}
