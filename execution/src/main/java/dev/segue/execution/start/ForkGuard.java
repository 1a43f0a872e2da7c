package dev.segue.execution.start;

import dev.segue.checkpoint.record.Claims;
import dev.segue.planner.context.Fingerprints;
import dev.segue.spi.error.SegueException;
import dev.segue.storage.HiddenNames;
import dev.segue.storage.StoragePaths;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Keeps a fork away from what its originals write, and out of the folders that they read. */
public final class ForkGuard {
  private static final String WRITTEN = "the folder ";
  private static final String READ = "reads ";

  private final List<String> originals;

  public ForkGuard(Claims claims) {
    this.originals = claims.ofOriginals();
  }

  /** What a run notes in its checkpoint, for the forks that may be made of it. */
  static List<String> fingerprints(
      List<String> destinations, Collection<String> written, Collection<String> read) {
    return Stream.of(
            destinations.stream(),
            written.stream().flatMap(ForkGuard::spellings).map(folder -> WRITTEN + folder),
            read.stream().flatMap(ForkGuard::spellings).map(folder -> READ + folder))
        .flatMap(claims -> claims.map(Fingerprints::of))
        .toList();
  }

  /** Refuses a topic, table, group or the like that an original writes to. */
  void requireOwn(String destination) {
    if (isClaimed(destination)) {
      throw refusal("writes to " + destination + ". Give the fork another.");
    }
  }

  /** Refuses a folder whose files an original, or a reader of its output, would see. */
  public void requireOwnFolder(String folder) {
    for (String path : spellings(folder).toList()) {
      requireOwn(WRITTEN + path);
      for (String outer = path; outer.length() > 1; outer = StoragePaths.parent(outer)) {
        boolean isRead = isClaimed(READ + outer);
        if ((isRead || isClaimed(WRITTEN + outer)) && isSeenFrom(path, outer)) {
          throw refusal(
              (isRead ? "reads" : "writes to")
                  + " the folder "
                  + outer
                  + ", where the files of "
                  + folder
                  + " would show. Give the fork a folder outside it.");
        }
      }
    }
  }

  /** Whether a reader of the outer folder would enter the other. */
  static boolean isSeenFrom(String folder, String outer) {
    return StoragePaths.isWithin(folder, outer)
        && Stream.of(folder.substring(outer.length()).split("/"))
            .noneMatch(HiddenNames::isHiddenFolder);
  }

  private boolean isClaimed(String claim) {
    return originals.contains(Fingerprints.of(claim));
  }

  private static Stream<String> spellings(String folder) {
    return Stream.of(folder, StoragePaths.withoutLinks(folder)).distinct();
  }

  private static SegueException refusal(String conflict) {
    return new SegueException("this checkpoint is a fork, and its original " + conflict);
  }
}
