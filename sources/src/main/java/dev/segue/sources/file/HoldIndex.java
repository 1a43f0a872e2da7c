package dev.segue.sources.file;

import dev.segue.spi.source.EventTime;
import dev.segue.spi.source.Hold;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the least event time in the waiting files, which the watermark must not pass. It merges the
 * files' {@link EventTimeFloors} into one ascending list, so the answer is always the first entry.
 */
final class HoldIndex {
  /** Findings are kept after each round, so that a restart loses little of a long survey. */
  private static final int FILES_PER_ROUND = 8192;

  private final FileTracker tracker;
  private final Lister lister;
  private final Surveyor surveyor;
  private final SurveyStore kept;
  private final Deque<Step> steps = new ArrayDeque<>();
  private final long revision;
  private Map<ListedFile, Long> heldBack = Map.of();
  private long filesIndexed;

  private record Step(long turn, long endRecord, long micros) {}

  HoldIndex(FileTracker tracker, Lister lister, Surveyor surveyor, SurveyStore kept) {
    this.tracker = tracker;
    this.lister = lister;
    this.surveyor = surveyor;
    this.kept = kept;
    revision = tracker.revision();
  }

  boolean serves(EventTime time) {
    return revision == tracker.revision()
        && surveyor.time().fingerprint().equals(time.fingerprint());
  }

  /** The hold of the waiting files, and of the last lines that are held back. */
  Hold hold() throws IOException {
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

  void forgetRead() throws IOException {
    kept.deleteRead();
  }

  private Hold ofQueue() throws IOException {
    long next = tracker.next();
    filesIndexed = Math.max(filesIndexed, next);
    while (filesIndexed < tracker.end()) {
      index(Math.min(tracker.end(), filesIndexed + FILES_PER_ROUND));
    }
    for (Step step = steps.peekFirst(); step != null; step = steps.peekFirst()) {
      if (step.turn() >= next) {
        SourceFile file = lister.locate(tracker.at(step.turn()));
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
                .map(lister::locate)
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
              floors -> known.put(entry.name(), floors), () -> unknown.add(lister.locate(entry)));
    }
    known.putAll(surveyor.fromStatistics(unknown));
    unknown.removeIf(file -> known.containsKey(file.listed().name()));
    Map<String, EventTimeFloors> surveyed = surveyor.survey(unknown);
    kept.add(surveyed);
    known.putAll(surveyed);
    for (; filesIndexed < end; filesIndexed++) {
      append(
          filesIndexed,
          known.getOrDefault(tracker.at(filesIndexed).name(), EventTimeFloors.UNKNOWN));
    }
  }

  private void append(long turn, EventTimeFloors floors) {
    for (int step = 0; step < floors.ends().length; step++) {
      while (!steps.isEmpty() && steps.getLast().micros() >= floors.micros()[step]) {
        steps.removeLast();
      }
      steps.addLast(new Step(turn, floors.ends()[step], floors.micros()[step]));
    }
  }
}
