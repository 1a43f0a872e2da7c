package dev.segue.sources.file.hold;

import static java.util.Objects.requireNonNull;

import dev.segue.sources.file.listing.ListedFile;
import dev.segue.sources.file.split.EventTimeFloors;
import dev.segue.sources.file.split.SplitPlanner;
import dev.segue.sources.file.tracking.DurableFiles;
import dev.segue.sources.file.tracking.FileTracker;
import dev.segue.sources.file.tracking.TrackedFile;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.EventTime;
import dev.segue.spi.source.SourceContext;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Saves the event times that surveys found in the checkpoint, so that a restart does not scan the
 * backlog again. Each saved file names the file versions and the time expression that it covers.
 * Losing one only costs a new survey.
 */
public final class SurveyStore {
  private final SourceContext context;
  private final DurableFiles store;
  private final FileTracker tracker;
  private final String method;
  private final Map<ListedFile, EventTimeFloors> loaded = new HashMap<>();

  /** For each stored file, the last turn that it covers. */
  private final Map<String, Long> lastFileOf = new HashMap<>();

  public SurveyStore(
      SourceContext context, SplitPlanner planner, EventTime time, FileTracker tracker)
      throws IOException {
    this.context = context;
    this.tracker = tracker;
    store = new DurableFiles(context, "times");
    method =
        time.fingerprint()
            + "\n"
            + planner.describeParsing()
            + "\n"
            + context.columns().schema().toDdl();
    for (String name : store.list()) {
      lastFileOf.put(name, load(name));
    }
  }

  /** What an earlier run found in this version of a file. */
  Optional<EventTimeFloors> take(ListedFile file) {
    return loaded.isEmpty() ? Optional.empty() : Optional.ofNullable(loaded.remove(file));
  }

  void add(Map<String, EventTimeFloors> floorsByName) throws IOException {
    if (floorsByName.isEmpty()) {
      return;
    }
    ByteWriter content = new ByteWriter(1024);
    content.writeString(method);
    long last = -1;
    for (Map.Entry<String, EventTimeFloors> entry : floorsByName.entrySet()) {
      TrackedFile surveyed = requireNonNull(tracker.listed(entry.getKey()));
      surveyed.file().writeTo(content);
      entry.getValue().writeTo(content);
      last = Math.max(last, surveyed.turn());
    }
    lastFileOf.put(store.write(content), last);
  }

  /** Deletes the findings that cover only files that have been read. */
  void deleteRead() throws IOException {
    for (String name : List.copyOf(lastFileOf.keySet())) {
      if (lastFileOf.getOrDefault(name, -1L) < tracker.next()) {
        store.delete(name);
        lastFileOf.remove(name);
      }
    }
  }

  private long load(String name) throws IOException {
    long last = -1;
    try {
      ByteReader in = store.read(name);
      for (boolean applies = in.readString().equals(method); applies && in.hasMore(); ) {
        ListedFile file = ListedFile.readFrom(in);
        loaded.put(file, EventTimeFloors.readFrom(in));
        TrackedFile entry = tracker.listed(file.name());
        last = Math.max(last, entry == null ? -1 : entry.turn());
      }
    } catch (SegueException e) {
      context.warn(e.getMessage() + " It held only event times, which are surveyed again.");
    }
    return last;
  }
}
