package dev.segue.sources.file.tracking;

import static java.util.Objects.requireNonNull;

import dev.segue.sources.file.listing.Bookmark;
import dev.segue.sources.file.listing.ListedFile;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.SourceContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Saves a {@link FileTracker}'s entries in the checkpoint. The latest few changes go into the
 * source's position, so most batches write no file. Older ones are in segment files, where the last
 * entry with an id wins. A new segment absorbs earlier ones of less than twice its size, so the
 * number of segments and of rewrites stays logarithmic.
 */
public final class FileTrackerStore {
  private static final int MOST_IN_POSITION = 16;

  private final DurableFiles store;
  private final Map<Long, TrackedFile> entries = new LinkedHashMap<>();
  private final List<Segment> segments = new ArrayList<>();
  private Set<Long> recent = new LinkedHashSet<>();
  private List<String> lastSaved;
  private boolean mayHaveLitter = true;

  private record Segment(String name, long[] ids) {}

  /**
   * What a position holds of the entries.
   *
   * @param recent the entries that no segment has yet, in Base64
   */
  record Saved(List<String> segments, String recent) {}

  public FileTrackerStore(SourceContext context, FilePosition position) throws IOException {
    store = new DurableFiles(context, "files");
    lastSaved = position.ledger();
    if (position.recent() == null) {
      migrate(position);
      return;
    }
    for (String name : position.ledger()) {
      segments.add(new Segment(name, load(read(name))));
    }
    LongStream.of(load(new ByteReader(Base64.getDecoder().decode(position.recent()))))
        .forEach(recent::add);
  }

  Collection<TrackedFile> entries() {
    return entries.values();
  }

  /** Adds or changes an entry, and returns the one that it replaces. */
  @Nullable TrackedFile put(TrackedFile entry) {
    recent.add(entry.id());
    return entries.put(entry.id(), entry);
  }

  /** Drops entries. The next save writes all the others anew. */
  void remove(List<TrackedFile> dropped) {
    dropped.forEach(entry -> entries.remove(entry.id()));
    segments.clear();
    recent = new LinkedHashSet<>(entries.keySet());
    mayHaveLitter = true;
  }

  /** Writes a segment if the changes are too many for a position. */
  public void flush() throws IOException {
    if (recent.size() <= MOST_IN_POSITION) {
      return;
    }
    while (!segments.isEmpty()
        && segments.get(segments.size() - 1).ids().length < 2L * recent.size()) {
      LongStream.of(segments.remove(segments.size() - 1).ids()).forEach(recent::add);
      mayHaveLitter = true;
    }
    segments.add(
        new Segment(store.write(encodeRecent()), recent.stream().mapToLong(id -> id).toArray()));
    recent = new LinkedHashSet<>();
  }

  public Saved save() {
    lastSaved = segmentNames();
    return new Saved(lastSaved, Base64.getEncoder().encodeToString(encodeRecent().toByteArray()));
  }

  /**
   * Deletes the segments that were swallowed, or that a failed run left, once the last save is
   * committed.
   */
  public void committed() throws IOException {
    if (!mayHaveLitter) {
      return;
    }
    List<String> current = segmentNames();
    for (String name : store.list()) {
      if (!lastSaved.contains(name) && !current.contains(name)) {
        store.delete(name);
      }
    }
    mayHaveLitter = !lastSaved.equals(current);
  }

  private List<String> segmentNames() {
    return segments.stream().map(Segment::name).toList();
  }

  private ByteWriter encodeRecent() {
    ByteWriter content = new ByteWriter(1024);
    recent.forEach(id -> requireNonNull(entries.get(id)).writeTo(content));
    return content;
  }

  private long[] load(ByteReader in) {
    LongStream.Builder ids = LongStream.builder();
    while (in.hasMore()) {
      TrackedFile entry = TrackedFile.readFrom(in);
      entries.put(entry.id(), entry);
      ids.add(entry.id());
    }
    return ids.build().toArray();
  }

  /** The first release stored only names and versions, in the order of reading. */
  private void migrate(FilePosition position) throws IOException {
    Map<String, ListedFile> files = new LinkedHashMap<>();
    for (String name : position.ledger()) {
      for (ByteReader in = read(name); in.hasMore(); ) {
        ListedFile file = ListedFile.readFrom(in);
        files.put(file.name(), file);
      }
    }
    long now = System.currentTimeMillis();
    for (ListedFile file : files.values()) {
      long turn = entries.size();
      Bookmark bookmark = turn == position.filesRead() ? position.bookmark() : null;
      if (turn < position.filesRead() && file.length() > 0) {
        bookmark = Bookmark.after(file, null);
      }
      put(new TrackedFile(turn, turn, file, bookmark, false, TrackedFile.Presence.LISTED, now));
    }
  }

  private ByteReader read(String segment) throws IOException {
    try {
      return store.read(segment);
    } catch (SegueException e) {
      throw e.withNote(
          "It tells which files were read. Restore it, or start again with a new checkpoint and a new output.");
    }
  }
}
