package dev.segue.sources.file.tracking;

import static java.util.Objects.requireNonNull;

import dev.segue.sources.file.listing.FileOrder;
import dev.segue.sources.file.listing.ListedFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the files that a source has seen, and queues those that wait to be read. A waiting file's
 * place in the queue is its turn, and the turns run without a gap from {@link #next} to {@link
 * #end}.
 */
public final class FileTracker {
  private final FileTrackerStore store;
  private final Map<String, TrackedFile> listed = new HashMap<>();
  private final Map<String, TrackedFile> lastGone = new HashMap<>();
  private final Map<Long, TrackedFile> queue = new HashMap<>();
  private final Map<Long, TrackedFile> unfinished = new TreeMap<>();
  private long next;
  private long nextId;
  private long allBytes;
  private long waitingBytes;
  private long revision;

  public FileTracker(FileTrackerStore store, long next) {
    this.store = store;
    this.next = next;
    store.entries().forEach(this::index);
  }

  /** The turn of the first waiting file. */
  public long next() {
    return next;
  }

  /** The turn that a new file would get. */
  public long end() {
    return next + queue.size();
  }

  /** Grows whenever the queue changes, other than at its ends. */
  public long revision() {
    return revision;
  }

  public long waitingBytes() {
    return waitingBytes;
  }

  public long doneBytes() {
    return allBytes - waitingBytes;
  }

  public TrackedFile at(long turn) {
    return requireNonNull(queue.get(turn));
  }

  boolean isWaiting(TrackedFile entry) {
    return entry.turn() >= next;
  }

  public @Nullable TrackedFile listed(String name) {
    return listed.get(name);
  }

  public Collection<TrackedFile> listed() {
    return listed.values();
  }

  /** The last file that had a name and has gone out of sight. */
  @Nullable TrackedFile gone(String name) {
    return lastGone.get(name);
  }

  Collection<TrackedFile> all() {
    return store.entries();
  }

  /** The listed files that have an unread end, and no turn. */
  public List<TrackedFile> unfinished() {
    return List.copyOf(unfinished.values());
  }

  /** Gives a new file the last turn. */
  public void add(ListedFile file) {
    put(
        new TrackedFile(
            nextId,
            end(),
            file,
            null,
            false,
            TrackedFile.Presence.LISTED,
            System.currentTimeMillis()));
  }

  /** Changes an entry, and gives it the last turn unless it has one. */
  public void enqueue(TrackedFile entry) {
    put(isWaiting(entry) ? entry : entry.waitingAt(end()));
  }

  /** Changes an entry. If that takes it out of the queue, {@link #sort} must follow. */
  public void put(TrackedFile entry) {
    TrackedFile old = store.put(entry);
    if (old != null) {
      unindex(old);
      if (isWaiting(old)
          && (old.turn() != entry.turn()
              || !old.name().equals(entry.name())
              || !old.file().isSameVersion(entry.file()))) {
        revision++;
      }
    }
    index(entry);
  }

  /** Ends the first waiting file's turn. */
  public void finishTurn(TrackedFile entry) {
    unindex(requireNonNull(store.put(entry)));
    next++;
    index(entry);
  }

  /** Hands out the turns again, first to the files that were begun. */
  public void sort(FileOrder order) {
    List<TrackedFile> waiting = new ArrayList<>(queue.values());
    waiting.sort(
        Comparator.comparing((TrackedFile entry) -> entry.bookmark() == null)
            .thenComparing(TrackedFile::file, order::compare));
    queue.clear();
    for (TrackedFile entry : waiting) {
      put(entry.waitingAt(end()));
    }
  }

  /** Drops the entries of the files that were found to be deleted before some time. */
  public void forgetDeletedBefore(long millis) {
    List<TrackedFile> old =
        all().stream()
            .filter(
                entry ->
                    entry.presence() == TrackedFile.Presence.DELETED
                        && entry.sinceMillis() < millis)
            .toList();
    if (!old.isEmpty()) {
      old.forEach(this::unindex);
      store.remove(old);
    }
  }

  private void index(TrackedFile entry) {
    nextId = Math.max(nextId, entry.id() + 1);
    allBytes += entry.file().length();
    if (entry.isListed()) {
      listed.put(entry.name(), entry);
    } else {
      lastGone.merge(entry.name(), entry, (a, b) -> a.id() > b.id() ? a : b);
    }
    if (isWaiting(entry)) {
      queue.put(entry.turn(), entry);
      waitingBytes += entry.unreadBytes();
    } else if (entry.unfinished() && entry.isListed()) {
      unfinished.put(entry.id(), entry);
    }
  }

  private void unindex(TrackedFile entry) {
    allBytes -= entry.file().length();
    remove(entry.isListed() ? listed : lastGone, entry.name(), entry);
    unfinished.remove(entry.id());
    if (isWaiting(entry)) {
      remove(queue, entry.turn(), entry);
      waitingBytes -= entry.unreadBytes();
    }
  }

  /** Another entry may have taken over the key already. */
  private static <K> void remove(Map<K, TrackedFile> index, K key, TrackedFile entry) {
    index.computeIfPresent(key, (unused, found) -> found.id() == entry.id() ? null : found);
  }
}
