package dev.segue.sources.file.tracking;

import static java.util.Objects.requireNonNull;

import dev.segue.sources.file.listing.Bookmark;
import dev.segue.sources.file.listing.FileFingerprint;
import dev.segue.sources.file.listing.FileOrder;
import dev.segue.sources.file.listing.ListedFile;
import dev.segue.sources.file.listing.Lister;
import dev.segue.sources.file.split.ReadSpec;
import dev.segue.spi.source.SourceContext;
import dev.segue.storage.ParallelCalls;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Updates a {@link FileTracker} from a listing. A changed file is queued again, and its reader then
 * finds out whether it grew or was rewritten.
 */
public final class Reconciler {
  /** Keeps a start's cost apart from the size of the archive. */
  private static final int RECHECKED_FILES = 64;

  private final FileTracker tracker;
  private final Lister lister;
  private final ReadSpec spec;
  private final FileOrder order;
  private final SourceContext context;

  /** A listing that runs during a rename may show neither name, so these get a second chance. */
  private List<String> lastMissing = List.of();

  public Reconciler(
      FileTracker tracker, Lister lister, ReadSpec spec, FileOrder order, SourceContext context) {
    this.tracker = tracker;
    this.lister = lister;
    this.spec = spec;
    this.order = order;
    this.context = context;
  }

  /** Takes a listing under the same path as the last, and returns the new files. */
  public List<ListedFile> update(List<ListedFile> found) throws IOException {
    return update(found, Set.of());
  }

  /**
   * Likewise at a start. On a local disk it also compares the ends of the files that were read
   * last, since a file that is moved into another's place may have its length and time.
   */
  public List<ListedFile> updateAtStart(List<ListedFile> found) throws IOException {
    return update(found, StoragePaths.isRemote(lister.root()) ? Set.of() : readLast());
  }

  private List<ListedFile> update(List<ListedFile> found, Set<String> rechecked)
      throws IOException {
    List<ListedFile> strangers = new ArrayList<>();
    List<FileMatcher.Match> changed = new ArrayList<>();
    int known = 0;
    for (ListedFile file : found) {
      TrackedFile entry = tracker.listed(file.name());
      if (entry != null) {
        known++;
        if (file.length() > 0
            && (!entry.file().isSameVersion(file) || rechecked.contains(file.name()))) {
          changed.add(new FileMatcher.Match(entry, file));
        }
      } else if (!file.isEmpty()) {
        strangers.add(file);
      }
    }
    Map<Long, TrackedFile> displaced =
        known == tracker.listed().size() ? new HashMap<>() : missingFrom(found);
    Map<String, TrackedFile> replaced = noteChanges(changed, strangers);
    replaced.values().forEach(entry -> displaced.put(entry.id(), entry));
    Map<Long, TrackedFile> candidates = new TreeMap<>(displaced);
    Stream.concat(strangers.stream().map(ListedFile::name), lastMissing.stream())
        .map(tracker::gone)
        .filter(Objects::nonNull)
        .forEach(entry -> candidates.put(entry.id(), entry));
    List<ListedFile> fresh = new ArrayList<>();
    for (ListedFile file : adopt(candidates.values(), strangers, displaced, false)) {
      TrackedFile former = replaced.get(file.name());
      if (former != null && displaced.remove(former.id()) != null) {
        tracker.enqueue(former.overwrittenBy(file));
      } else {
        fresh.add(file);
      }
    }
    noteDeleted(displaced.values(), replaced.keySet());
    return fresh;
  }

  /**
   * Takes the first listing under another path, where no name proves anything, and returns the new
   * files.
   */
  public List<ListedFile> relocate(List<ListedFile> found) throws IOException {
    Map<Long, TrackedFile> displaced = missingFrom(List.of());
    List<ListedFile> files = found.stream().filter(file -> !file.isEmpty()).toList();
    List<ListedFile> fresh = adopt(List.copyOf(tracker.all()), files, displaced, true);
    List<String> unread = new ArrayList<>();
    for (TrackedFile entry : displaced.values()) {
      boolean leavesSome = tracker.isWaiting(entry) || entry.unfinished();
      if (leavesSome) {
        unread.add(entry.name());
      }
      tracker.put(
          entry.gone(
              entry.bookmark() == null
                  ? TrackedFile.Presence.DELETED
                  : TrackedFile.Presence.OUTSIDE_PATH,
              leavesSome,
              context.clock().millis()));
    }
    if (!unread.isEmpty()) {
      tracker.sort(order);
      context.warn(
          "`path` is now `"
              + lister.shownPath()
              + "`, which leaves out "
              + some(unread)
              + " before all was read.");
    }
    return fresh;
  }

  /**
   * Records the checksums that the first release did not, while the files are still as they were
   * read.
   */
  public void addChecksums() throws IOException {
    List<TrackedFile> lacking =
        tracker.listed().stream()
            .filter(
                entry ->
                    entry.bookmark() != null
                        && entry.bookmark().ends() == null
                        && entry.bookmark().isIn(entry.file()))
            .toList();
    List<OptionalLong> ends =
        ParallelCalls.each(
            lister.root(),
            lacking,
            entry ->
                FileFingerprint.checksumAt(
                    context.storage(), lister.pathOf(entry.name()), entry.file().length()));
    for (int i = 0; i < lacking.size(); i++) {
      TrackedFile entry = lacking.get(i);
      ends.get(i)
          .ifPresent(
              checksum ->
                  tracker.put(
                      entry.readTo(
                          requireNonNull(entry.bookmark()).in(entry.file(), checksum), false)));
    }
  }

  private Set<String> readLast() {
    return tracker.listed().stream()
        .filter(
            entry ->
                entry.bookmark() != null
                    && entry.bookmark().ends() != null
                    && entry.bookmark().isIn(entry.file()))
        .sorted(Comparator.comparingLong(TrackedFile::turn).reversed())
        .limit(RECHECKED_FILES)
        .map(TrackedFile::name)
        .collect(Collectors.toSet());
  }

  private Map<Long, TrackedFile> missingFrom(List<ListedFile> found) {
    Set<String> names = found.stream().map(ListedFile::name).collect(Collectors.toSet());
    Map<Long, TrackedFile> missing = new TreeMap<>();
    for (TrackedFile entry : tracker.listed()) {
      if (!names.contains(entry.name())) {
        missing.put(entry.id(), entry);
      }
    }
    return missing;
  }

  /**
   * Notes the files that still begin as they did. The others join the strangers, and their entries
   * are returned by name.
   */
  private Map<String, TrackedFile> noteChanges(
      List<FileMatcher.Match> changed, List<ListedFile> strangers) throws IOException {
    changed.sort(Comparator.comparing(FileMatcher.Match::file, order::compare));
    List<Boolean> continued =
        ParallelCalls.each(
            lister.root(),
            changed,
            pair ->
                pair.ends() == null
                    || FileFingerprint.startsAsBefore(
                        context.storage(),
                        lister.pathOf(pair.file().name()),
                        requireNonNull(pair.entry().bookmark())));
    Map<String, TrackedFile> replaced = new HashMap<>();
    List<String> unchecked = new ArrayList<>();
    for (int i = 0; i < changed.size(); i++) {
      FileMatcher.Match pair = changed.get(i);
      Bookmark read = pair.entry().bookmark();
      boolean uncounted = read != null && read.cursor() == null;
      if (!continued.get(i)) {
        strangers.add(pair.file());
        replaced.put(pair.file().name(), pair.entry());
      } else if (pair.file().isSameVersion(pair.entry().file())) {
        // It was only rechecked, and is as it was.
        continue;
      } else if (uncounted
          || (pair.ends() != null && FileFingerprint.cover(pair.file().length()))) {
        resume(pair);
      } else {
        tracker.enqueue(pair.entry().listedAs(pair.file()));
      }
      if (uncounted && pair.ends() == null) {
        unchecked.add(pair.file().name());
      }
    }
    if (!unchecked.isEmpty()) {
      context.warn(
          "an earlier release read "
              + some(unchecked)
              + " and kept no checksum, so of the changes since, only added lines can be read.");
    }
    return replaced;
  }

  /** Moves entries to the files that they turn out to be, and returns the other files. */
  private List<ListedFile> adopt(
      Collection<TrackedFile> candidates,
      List<ListedFile> files,
      Map<Long, TrackedFile> displaced,
      boolean pathChanged)
      throws IOException {
    if (candidates.isEmpty() || files.isEmpty()) {
      return files;
    }
    List<ListedFile> sorted = files.stream().sorted(order::compare).toList();
    Set<String> adopted = new HashSet<>();
    for (FileMatcher.Match pair :
        new FileMatcher(context.storage(), lister, pathChanged).match(candidates, sorted)) {
      displaced.remove(pair.entry().id());
      adopted.add(pair.file().name());
      resume(pair);
    }
    return sorted.stream().filter(file -> !adopted.contains(file.name())).toList();
  }

  /** Notes a file that holds all that was read of an entry. It gets a turn if it holds more. */
  private void resume(FileMatcher.Match pair) {
    TrackedFile entry = pair.entry().listedAs(pair.file());
    Bookmark read = entry.bookmark();
    boolean isCopy = read != null && pair.hasSameLength();
    if (read != null && isCopy) {
      entry = entry.readTo(read.in(pair.file(), pair.ends()), false);
    }
    if (isCopy && !pair.entry().unfinished()) {
      tracker.put(entry);
    } else {
      tracker.enqueue(entry);
    }
  }

  /** A waiting file whose name is free may yet come back. It is a gap when its turn comes. */
  private void noteDeleted(Collection<TrackedFile> entries, Set<String> namesTaken) {
    List<String> missing = new ArrayList<>();
    boolean leftQueue = false;
    for (TrackedFile entry : entries) {
      boolean waits = tracker.isWaiting(entry);
      if (!waits || namesTaken.contains(entry.name())) {
        if (waits || (entry.unfinished() && entry.bookmark() != null)) {
          context.gap(spec.vanished(entry.locatedBy(lister)));
        }
        tracker.put(entry.gone(TrackedFile.Presence.DELETED, false, context.clock().millis()));
        missing.add(entry.name());
        leftQueue |= waits;
      }
    }
    if (leftQueue) {
      tracker.sort(order);
    }
    lastMissing = missing;
  }

  private static String some(List<String> names) {
    return "`"
        + names.get(0)
        + "`"
        + (names.size() == 1 ? "" : " and " + (names.size() - 1) + " more");
  }
}
