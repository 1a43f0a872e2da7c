package dev.segue.sources.file.tracking;

import static java.util.Objects.requireNonNull;

import dev.segue.sources.file.listing.Bookmark;
import dev.segue.sources.file.listing.FileFingerprint;
import dev.segue.sources.file.listing.ListedFile;
import dev.segue.sources.file.listing.Lister;
import dev.segue.spi.error.SegueException;
import dev.segue.storage.ParallelCalls;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds known files under other names: after {@code path} has changed, a log was rotated, or a file
 * has come back. An entry matches one file at most, and only likely pairs are opened.
 */
final class FileMatcher {
  private final Storage storage;
  private final Lister lister;
  private final boolean pathChanged;
  private final List<Match> matches = new ArrayList<>();
  private final Set<Long> matchedEntries = new HashSet<>();
  private final Set<String> matchedFiles = new HashSet<>();
  private final Map<Probe, OptionalLong> checksums = new HashMap<>();

  /** A file, and the entry that it may be. */
  record Match(TrackedFile entry, ListedFile file) {
    /** The version that was read, or else the one that was listed. */
    ListedFile known() {
      return entry.bookmark() == null ? entry.file() : entry.bookmark().file();
    }

    @Nullable Long ends() {
      return entry.bookmark() == null ? null : entry.bookmark().ends();
    }

    boolean hasSameLength() {
      return file.length() == known().length();
    }
  }

  private record Probe(String name, long length) {}

  /** What a copy has in common with its original. */
  private record Identity(long length, long modifiedMillis, long ends) {}

  FileMatcher(Storage storage, Lister lister, boolean pathChanged) {
    this.storage = storage;
    this.lister = lister;
    this.pathChanged = pathChanged;
  }

  /** Pairs entries with files, from the surest sign to the weakest. */
  List<Match> match(Collection<TrackedFile> entries, List<ListedFile> files) throws IOException {
    List<Match> related = relatedByName(entries, files);
    List<Match> read = related.stream().filter(pair -> pair.entry().bookmark() != null).toList();
    refuseAmbiguous(read);
    confirm(read, pair -> pair.file().isSameVersion(pair.known()));
    confirm(
        read,
        pair ->
            pair.hasSameLength()
                && (pathChanged || pair.file().name().equals(pair.entry().name())));
    matchCopies(entries, files);
    confirm(read, pair -> pair.ends() != null && pair.file().length() > pair.known().length());
    // Files that were never read need no checksum: a wrong match cannot lose any of their rows.
    List<Match> unread =
        related.stream()
            .filter(pair -> pair.entry().bookmark() == null && pair.entry().isListed())
            .toList();
    confirm(unread, pair -> pair.file().name().equals(pair.entry().name()));
    confirm(unread, pair -> pair.file().isSameVersion(pair.known()));
    return matches;
  }

  /** Takes the likely pairs whose ends agree, or that have none to compare. */
  private void confirm(List<Match> pairs, Predicate<Match> isLikely) throws IOException {
    List<Match> likely = pairs.stream().filter(this::isFree).filter(isLikely).toList();
    probe(likely.stream().filter(pair -> pair.ends() != null).map(FileMatcher::probeOf));
    for (Match pair : likely) {
      Long ends = pair.ends();
      if (isFree(pair)
          && (ends == null || OptionalLong.of(ends).equals(checksums.get(probeOf(pair))))) {
        take(pair);
      }
    }
  }

  /**
   * Matches whatever the names. Under the same path, only a file that kept its time is no new one.
   */
  private void matchCopies(Collection<TrackedFile> entries, List<ListedFile> files)
      throws IOException {
    Map<Identity, Deque<TrackedFile>> originals = new HashMap<>();
    Set<Identity> outlines = new HashSet<>();
    for (TrackedFile entry : entries) {
      Bookmark read = entry.bookmark();
      if (read != null && read.ends() != null && !matchedEntries.contains(entry.id())) {
        originals
            .computeIfAbsent(identityOf(read.file(), read.ends()), unused -> new ArrayDeque<>(1))
            .add(entry);
        outlines.add(identityOf(read.file(), 0));
      }
    }
    List<ListedFile> likely =
        files.stream()
            .filter(
                file ->
                    !matchedFiles.contains(file.name()) && outlines.contains(identityOf(file, 0)))
            .toList();
    probe(likely.stream().map(file -> new Probe(file.name(), file.length())));
    for (ListedFile file : likely) {
      OptionalLong ends = requireNonNull(checksums.get(new Probe(file.name(), file.length())));
      Deque<TrackedFile> same =
          ends.isEmpty() ? null : originals.get(identityOf(file, ends.getAsLong()));
      if (same != null) {
        takeFirst(same, file);
      }
    }
  }

  private void takeFirst(Deque<TrackedFile> originals, ListedFile copy) {
    for (Iterator<TrackedFile> each = originals.iterator(); each.hasNext(); ) {
      TrackedFile original = each.next();
      if (!pathChanged || !liesInAnotherPartition(original.file(), copy)) {
        each.remove();
        take(new Match(original, copy));
        return;
      }
    }
  }

  /** The same bytes under another folder's value are other rows. */
  private boolean liesInAnotherPartition(ListedFile original, ListedFile copy) {
    Map<String, @Nullable String> before = lister.locate(original).folderValues();
    return lister.locate(copy).folderValues().entrySet().stream()
        .anyMatch(
            now ->
                before.containsKey(now.getKey())
                    && !Objects.equals(before.get(now.getKey()), now.getValue()));
  }

  private Identity identityOf(ListedFile file, long ends) {
    return new Identity(file.length(), pathChanged ? 0 : file.modifiedMillis(), ends);
  }

  private void probe(Stream<Probe> wanted) throws IOException {
    List<Probe> probes = wanted.distinct().filter(probe -> !checksums.containsKey(probe)).toList();
    List<OptionalLong> found =
        ParallelCalls.each(
            lister.root(),
            probes,
            probe ->
                FileFingerprint.checksumAt(storage, lister.pathOf(probe.name()), probe.length()));
    for (int i = 0; i < probes.size(); i++) {
      checksums.put(probes.get(i), found.get(i));
    }
  }

  private static Probe probeOf(Match pair) {
    return new Probe(pair.file().name(), pair.known().length());
  }

  private boolean isFree(Match pair) {
    return !matchedEntries.contains(pair.entry().id())
        && !matchedFiles.contains(pair.file().name());
  }

  private void take(Match pair) {
    matches.add(pair);
    matchedEntries.add(pair.entry().id());
    matchedFiles.add(pair.file().name());
  }

  /** Without a checksum, two files of one length and time cannot be told apart. */
  private void refuseAmbiguous(List<Match> read) {
    Set<Long> seen = new HashSet<>();
    for (Match pair : read) {
      if (pair.ends() == null
          && pair.file().isSameVersion(pair.known())
          && !seen.add(pair.entry().id())) {
        throw new SegueException(
                "several files could be the `"
                    + pair.entry().name()
                    + "` that an earlier release read.")
            .withNote(
                "Run once with `path` as it was, which records the files' checksums, and then change it.");
      }
    }
  }

  /**
   * The pairs where one name is the other with more folders in front, or where they differ in how
   * they end, as {@code app.log}, {@code app.log.1} and {@code app-2025.log} do.
   */
  private static List<Match> relatedByName(
      Collection<TrackedFile> entries, List<ListedFile> files) {
    Map<String, List<TrackedFile>> byName = new HashMap<>();
    Map<String, List<TrackedFile>> byEnding = new HashMap<>();
    Map<String, List<TrackedFile>> byStem = new HashMap<>();
    for (TrackedFile entry : entries) {
      String name = entry.name();
      index(byName, name, entry);
      endingsOf(name).forEach(ending -> index(byEnding, ending, entry));
      int dot = name.lastIndexOf('.');
      index(byStem, dot > name.lastIndexOf('/') ? name.substring(0, dot) : name, entry);
    }
    List<Match> pairs = new ArrayList<>();
    for (ListedFile file : files) {
      String name = file.name();
      Stream.of(
              Stream.of(name).map(byName::get),
              Stream.of(name).map(byEnding::get),
              endingsOf(name).map(byName::get),
              stemsOf(name).map(byStem::get))
          .flatMap(found -> found.filter(Objects::nonNull).flatMap(List::stream))
          .filter(distinctById())
          .forEach(entry -> pairs.add(new Match(entry, file)));
    }
    return pairs;
  }

  private static Predicate<TrackedFile> distinctById() {
    Set<Long> seen = new HashSet<>();
    return entry -> seen.add(entry.id());
  }

  private static void index(Map<String, List<TrackedFile>> index, String key, TrackedFile entry) {
    index.computeIfAbsent(key, unused -> new ArrayList<>(1)).add(entry);
  }

  /** What is left of a name without one or more of its folders. */
  private static Stream<String> endingsOf(String name) {
    return IntStream.range(0, name.length())
        .filter(at -> name.charAt(at) == '/')
        .mapToObj(at -> name.substring(at + 1));
  }

  /** A name, and its beginnings that end before a punctuation mark of the last part. */
  private static Stream<String> stemsOf(String name) {
    return IntStream.rangeClosed(name.lastIndexOf('/') + 2, name.length())
        .filter(at -> at == name.length() || !Character.isLetterOrDigit(name.charAt(at)))
        .mapToObj(at -> name.substring(0, at));
  }
}
