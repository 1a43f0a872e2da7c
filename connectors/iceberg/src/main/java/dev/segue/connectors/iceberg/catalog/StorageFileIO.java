package dev.segue.connectors.iceberg.catalog;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/**
 * The library's way to files, over Segue's storage. It finds the files of a table that was copied
 * where they now lie.
 */
public final class StorageFileIO implements SupportsBulkOperations {
  private final transient ConnectorContext context;
  private final @Nullable String folder;
  private volatile @Nullable String recordedFolder;

  /** The folder is that of a table which no catalog keeps. */
  StorageFileIO(ConnectorContext context, @Nullable String folder) {
    this.context = context;
    this.folder = folder;
  }

  /** A new file for the library to write, in any process. */
  public static OutputFile outputFile(Storage storage, String path) {
    return new StoredFile(storage, path, path, -1);
  }

  /** Where storage has the file that the metadata names. */
  public String pathOf(String location) {
    String path = TableAddress.storagePath(location, context);
    String recorded = recordedFolder;
    if (folder == null || recorded == null || !StoragePaths.isWithin(path, recorded)) {
      return path;
    }
    // If one folder holds the other, the nearer one tells whether the file came with the copy.
    boolean isNew = StoragePaths.isWithin(path, folder) && folder.length() > recorded.length();
    return isNew ? path : folder + path.substring(recorded.length());
  }

  /** How the metadata is to name the table's folder in the locations of new files. */
  public String rootOf(TableMetadata table) {
    String recorded = LocationUtil.stripTrailingSlash(table.location());
    boolean isAbsolute = recorded.startsWith("/") || recorded.contains(":/");
    return folder == null || (isAbsolute && folder.equals(recordedFolder)) ? recorded : folder;
  }

  /** Notes where the table's metadata says that it is. */
  void recordedAt(String location) {
    recordedFolder = TableAddress.storagePath(location, context);
  }

  @Override
  public InputFile newInputFile(String location) {
    return new StoredFile(context.storage(), location, pathOf(location), -1);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return new StoredFile(context.storage(), location, pathOf(location), length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new StoredFile(context.storage(), location, pathOf(location), -1);
  }

  /** A copy may share files outside its folder with the original, so those stay. */
  @Override
  public void deleteFile(String location) {
    String path = pathOf(location);
    try {
      if (folder == null || StoragePaths.isWithin(path, folder)) {
        context.storage().delete(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void deleteFiles(Iterable<String> locations) {
    locations.forEach(this::deleteFile);
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }
}
