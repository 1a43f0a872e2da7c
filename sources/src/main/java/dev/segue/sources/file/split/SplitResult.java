package dev.segue.sources.file.split;

import dev.segue.sources.file.listing.Bookmark;
import dev.segue.sources.file.listing.ListedFile;
import dev.segue.sources.file.listing.SourceFile;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a split did.
 *
 * @param files how far it came in each file that it began, in their order
 * @param records how many it read, bad ones included
 * @param plain what the uncompressed text files that it read to their end held
 * @param compressed likewise, for the compressed ones
 * @param gaps what it passed over
 */
public record SplitResult(
    List<Outcome> files,
    long records,
    SizeEstimate plain,
    SizeEstimate compressed,
    List<String> gaps) {
  /** Why the reading of a file ended. */
  public enum Stop {
    /** It was read to its end, or passed over. */
    FINISHED,
    /** Its end is unfinished, and waits for another turn. */
    HELD_BACK,
    /** The batch is full, and the next one goes on with it. */
    PAUSED
  }

  /** How far a file has come, and in which version it was found. */
  public record Outcome(ListedFile file, @Nullable Bookmark bookmark, Stop stop) {
    /** For a file that is no further than before. */
    public static Outcome unmoved(SourceFile file, Stop stop) {
      return new Outcome(file.listed(), file.bookmark(), stop);
    }
  }

  /** Gathers a result while a split reads. */
  public static final class Builder {
    private final List<Outcome> files = new ArrayList<>();
    private final List<String> gaps = new ArrayList<>();
    private long records;
    private SizeEstimate plain = SizeEstimate.UNKNOWN;
    private SizeEstimate compressed = SizeEstimate.UNKNOWN;

    public void count(long moreRecords) {
      records += moreRecords;
    }

    public void sample(SourceFile file, SizeEstimate held) {
      if (file.isCompressed()) {
        compressed = compressed.plus(held);
      } else {
        plain = plain.plus(held);
      }
    }

    public void add(Outcome outcome) {
      files.add(outcome);
    }

    public void gap(String description) {
      gaps.add(description);
    }

    public Node build() {
      return NodeWriter.write(new SplitResult(files, records, plain, compressed, gaps));
    }
  }
}
