package dev.segue.sources.file.listing;

import dev.segue.formats.compression.Codec;
import dev.segue.storage.Storage;
import dev.segue.storage.StorageUnavailableException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A listed file, and where to find it.
 *
 * @param shown its name in messages, in lanes and in {@code _file}
 * @param bookmark where it resumes, if some of it was read
 * @param seenMillis when this version was first seen
 * @param folderColumns whether its folders give columns
 */
public record SourceFile(
    ListedFile listed,
    String path,
    String shown,
    @Nullable Bookmark bookmark,
    long seenMillis,
    boolean folderColumns)
    implements Serializable {
  /** The file as it now is, or empty if it is gone. */
  public Optional<SourceFile> current(Storage storage) throws IOException {
    return storage
        .stat(path)
        .filter(info -> !info.isFolder())
        .map(info -> ListedFile.of(listed.name(), info))
        .map(
            now ->
                now.isSameVersion(listed)
                    ? this
                    : new SourceFile(
                        now, path, shown, bookmark, System.currentTimeMillis(), folderColumns));
  }

  public SourceFile from(@Nullable Bookmark place) {
    return new SourceFile(listed, path, shown, place, seenMillis, folderColumns);
  }

  /** The values that its folders give, by key. */
  public Map<String, @Nullable String> folderValues() {
    return folderColumns ? FolderColumns.valuesOf(listed.name()) : Map.of();
  }

  /** Whether its length says little of its content. Avro compresses within the file. */
  public boolean isCompressed() {
    return !Codec.withoutSuffix(path).equals(path) || path.endsWith(".avro");
  }

  public long recordsRead() {
    return bookmark == null ? 0 : bookmark.records();
  }

  /** An outage, after which a new listing settles whether the change is a gap. */
  public IOException changedWhileRead() {
    return new StorageUnavailableException(
        "`" + shown + "` changed while it was being read.", null);
  }
}
