package dev.segue.sources.file.split;

import dev.segue.sources.file.listing.FileOptions;
import dev.segue.sources.file.listing.SourceFile;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import java.io.Serializable;
import java.util.List;

/**
 * Tells a split which columns to read from its files, and with which options.
 *
 * @param schemaColumns how many of the projection's fields come before the metadata columns
 * @param inferredFromFolders the columns whose types were inferred from the names of folders
 */
public record ReadSpec(
    Projection projection,
    int schemaColumns,
    List<String> inferredFromFolders,
    FileOptions.OnGap onGap,
    UnfinishedFilePolicy unfinishedFiles)
    implements Serializable {
  public ReadSpec whole() {
    return new ReadSpec(
        projection.whole(), schemaColumns, inferredFromFolders, onGap, unfinishedFiles);
  }

  /** Describes a file that is gone, if the query may pass over it, and else throws. */
  public String vanished(SourceFile file) {
    return gap("`" + file.shown() + "` was listed, but is gone before it was read to its end.");
  }

  /** Likewise for a file that is no longer what its earlier rows were read from. */
  public String rewritten(SourceFile file) {
    return gap(
        "`"
            + file.shown()
            + "` has changed within what was read of it, so its new records cannot be told from the old.");
  }

  private String gap(String description) {
    if (onGap == FileOptions.OnGap.FAIL) {
      throw new SegueException(description)
          .withNote(
              "Put the file back as it was, and new records in a new file. Or set `onGap: warn` to pass over it.");
    }
    return description;
  }
}
