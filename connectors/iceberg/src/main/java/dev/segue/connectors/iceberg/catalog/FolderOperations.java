package dev.segue.connectors.iceberg.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.error.SegueException;
import dev.segue.storage.FileInfo;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * The metadata of a table in Hadoop's layout. A commit creates {@code metadata/vN.metadata.json} if
 * that is absent.
 */
final class FolderOperations implements TableOperations {
  private static final String HINT = "version-hint.text";
  private static final List<String> EXTENSIONS =
      List.of(".metadata.json", ".gz.metadata.json", ".metadata.json.gz");

  /** Hadoop's {@code v3}, or a catalog's {@code 00003-UUID}. */
  private static final Pattern NAME =
      Pattern.compile("(?:v(\\d{1,9})|(\\d{1,9})-[^.]*)(?:\\.gz)?\\.metadata\\.json(?:\\.gz)?");

  private final Storage storage;
  private final StorageFileIO io;
  private final String folder;
  private final @Nullable String fixedFile;
  private @Nullable FileInfo file;
  private @Nullable TableMetadata current;

  /** Reads nothing yet. With a metadata file, it stays at that one. */
  FolderOperations(
      Storage storage, StorageFileIO io, String tableFolder, @Nullable String fixedFile) {
    this.storage = storage;
    this.io = io;
    this.fixedFile = fixedFile;
    folder = StoragePaths.child(tableFolder, "metadata");
  }

  /** Whether commits here are seen by others, as those to a catalog's table would not be. */
  boolean isWritable() {
    return fixedFile == null && (file == null || isHadoops(file));
  }

  @Override
  public @Nullable TableMetadata current() {
    return current;
  }

  @Override
  public @Nullable TableMetadata refresh() {
    try {
      while (true) {
        FileInfo newest = findNewest();
        try {
          if (newest == null || !newest.equals(file)) {
            current = newest == null ? null : read(newest);
            file = newest;
          }
          return current;
        } catch (UncheckedIOException e) {
          // A quick writer may have deleted that version since.
          if (!(e.getCause() instanceof NoSuchFileException)
              || Objects.equals(newest, findNewest())) {
            throw e;
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public void commit(@Nullable TableMetadata base, TableMetadata metadata) {
    if (base != current) {
      throw new CommitFailedException("The table has changed");
    } else if (base == metadata) {
      return;
    }
    int version = file == null ? 1 : versionOf(file) + 1;
    String path = StoragePaths.child(folder, "v" + version + EXTENSIONS.get(0));
    try {
      if (find(version) != null
          || !storage.createExclusive(path, TableMetadataParser.toJson(metadata).getBytes(UTF_8))) {
        throw new CommitFailedException("Version %d exists", version);
      } else if (file != null && storage.stat(file.path()).isEmpty()) {
        // Old versions are deleted oldest first, so this number may have been used and freed.
        storage.delete(path);
        throw new CommitFailedException("Version %d is no longer the next", version);
      }
      file = storage.stat(path).orElse(null);
      current =
          TableMetadata.buildFrom(metadata).discardChanges().withMetadataLocation(path).build();
      io.recordedAt(metadata.location());
      writeHint(version);
      deleteOldVersions(metadata, version);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Mends a hint that a crash left behind its version, since some readers trust it. */
  void repairHint() throws IOException {
    if (file != null && readHint() < versionOf(file)) {
      writeHint(versionOf(file));
    }
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String name) {
    return io.rootOf(requireNonNull(current)) + "/metadata/" + name;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(io.rootOf(requireNonNull(current)), Map.of());
  }

  private TableMetadata read(FileInfo found) {
    TableMetadata metadata =
        TableMetadataParser.read(
            new StoredFile(storage, found.path(), found.path(), found.length()));
    io.recordedAt(metadata.location());
    return metadata;
  }

  private @Nullable FileInfo findNewest() throws IOException {
    if (fixedFile != null) {
      return storage.stat(fixedFile).orElse(null);
    }
    FileInfo newest =
        find(Math.max(readHint(), file != null && isHadoops(file) ? versionOf(file) : -1));
    newest = newest == null ? findByListing() : newest;
    for (FileInfo next = newest;
        next != null && isHadoops(next);
        next = find(versionOf(next) + 1)) {
      newest = next;
    }
    return newest;
  }

  private @Nullable FileInfo findByListing() throws IOException {
    List<FileInfo> versions =
        storage.list(folder).stream()
            .filter(found -> NAME.matcher(found.name()).matches())
            .sorted(Comparator.comparingInt(FolderOperations::versionOf).reversed())
            .toList();
    if (versions.size() > 1 && versionOf(versions.get(0)) == versionOf(versions.get(1))) {
      throw new SegueException(
              "only its catalog knows whether `"
                  + versions.get(0).name()
                  + "` or `"
                  + versions.get(1).name()
                  + "` is the table's newest metadata.")
          .withNote("Give `catalog` and `table`, or one of those files as `path`.");
    }
    return versions.isEmpty() ? null : versions.get(0);
  }

  private @Nullable FileInfo find(int version) throws IOException {
    for (String extension : version < 0 ? List.<String>of() : EXTENSIONS) {
      Optional<FileInfo> found =
          storage.stat(StoragePaths.child(folder, "v" + version + extension));
      if (found.isPresent()) {
        return found.get();
      }
    }
    return null;
  }

  private int readHint() throws IOException {
    try {
      String hint = new String(storage.readAll(StoragePaths.child(folder, HINT)), UTF_8).strip();
      return hint.matches("\\d{1,9}") ? Integer.parseInt(hint) : -1;
    } catch (NoSuchFileException | EOFException e) {
      return -1;
    }
  }

  private void writeHint(int version) throws IOException {
    if (!StoragePaths.isRemote(folder)) {
      // Hadoop's local file system would hold the new hint against the old one's checksum.
      storage.delete(StoragePaths.child(folder, "." + HINT + ".crc"));
    }
    storage.overwrite(StoragePaths.child(folder, HINT), Integer.toString(version).getBytes(UTF_8));
  }

  private void deleteOldVersions(TableMetadata metadata, int version) throws IOException {
    if (!metadata.propertyAsBoolean(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, false)) {
      return;
    }
    int kept =
        Math.max(
            1,
            metadata.propertyAsInt(
                TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
                TableProperties.METADATA_PREVIOUS_VERSIONS_MAX_DEFAULT));
    Deque<FileInfo> oldestFirst = new ArrayDeque<>();
    for (FileInfo old = find(version - kept - 1); old != null; old = find(versionOf(old) - 1)) {
      oldestFirst.push(old);
    }
    for (FileInfo old : oldestFirst) {
      storage.delete(old.path());
    }
  }

  private static boolean isHadoops(FileInfo version) {
    return version.name().startsWith("v") && versionOf(version) >= 0;
  }

  private static int versionOf(FileInfo version) {
    Matcher name = NAME.matcher(version.name());
    return name.matches() ? Integer.parseInt(requireNonNullElse(name.group(1), name.group(2))) : -1;
  }
}
