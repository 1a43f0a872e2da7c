package dev.segue.sources.file.tracking;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.sources.file.listing.Bookmark;
import dev.segue.sources.file.listing.FileOptions;
import dev.segue.sources.file.listing.FileOrder;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.source.SourceContext;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What a file source resumes from.
 *
 * @param ledger the names of the tracker's segments
 * @param filesRead how many turns are done
 * @param bookmark where the next file resumes, in a position of the first release
 * @param order the order of the files that wait
 * @param fixedFor if its end is fixed, a digest of the options that chose the files
 * @param recent the tracker's latest entries; null in a position of the first release
 * @param location a digest of the absolute path that the tracker's names were listed under
 */
public record FilePosition(
    List<String> ledger,
    long filesRead,
    @Nullable Bookmark bookmark,
    FileOrder order,
    @Nullable Integer fixedFor,
    @Nullable String recent,
    @Nullable Long location) {
  /**
   * Where a source starts. Until it has read something, it keeps only an end that still applies.
   */
  public static FilePosition of(FileOptions options, SourceContext context) {
    Node stored = context.position();
    FilePosition position = stored == null ? null : NodeReader.read(stored, FilePosition.class);
    if (position != null && (context.hasStarted() || position.staysFixed(options, context))) {
      return position;
    }
    return new FilePosition(List.of(), 0, null, options.order(), null, "", null);
  }

  public static FilePosition of(
      FileTrackerStore.Saved saved, long filesRead, FileOptions options, SourceContext context) {
    return new FilePosition(
        saved.segments(),
        filesRead,
        null,
        options.order(),
        context.end() == SourceContext.End.FIXED
            ? digestOf(options.path(), options.ignoreTableLog())
            : null,
        saved.recent(),
        locationOf(options, context));
  }

  public boolean staysFixed(FileOptions options, SourceContext context) {
    return context.end() == SourceContext.End.FIXED
        && Objects.equals(fixedFor, digestOf(options.path(), options.ignoreTableLog()));
  }

  /** Whether its end was fixed under another {@code path} option. */
  public boolean isFixedElsewhere(String path) {
    return fixedFor != null
        && fixedFor != digestOf(path, false)
        && fixedFor != digestOf(path, true);
  }

  /** Whether the tracker's names may now stand for other files. */
  public boolean hasMoved(FileOptions options, SourceContext context) {
    return location == null
        ? isFixedElsewhere(options.path())
        : location != locationOf(options, context);
  }

  private static int digestOf(String path, boolean ignoreTableLog) {
    return Objects.hash(path, ignoreTableLog);
  }

  private static long locationOf(FileOptions options, SourceContext context) {
    CRC32C checksum = new CRC32C();
    checksum.update(context.resolve(options.path()).getBytes(UTF_8));
    return checksum.getValue();
  }
}
