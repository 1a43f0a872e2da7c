package dev.segue.connectors.table.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.text.Numbers;
import dev.segue.storage.FileInfo;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.io.Serializable;
import java.util.UUID;

/**
 * Where one run keeps files that its table does not have yet.
 *
 * <pre>
 * _segue/QUERY/EPOCH_NAME.staged   a data file
 * _segue/QUERY/EPOCH_ID.list       the data files of a task, and their partitions
 * _segue/QUERY/EPOCH_ID.spool      a task's rows under publishEvery
 * _segue/QUERY.waiting/            where those wait once committed
 * </pre>
 */
public record Staging(String folder, long epoch) implements Serializable {
  static final String LIST = ".list";
  static final String SPOOL = ".spool";

  static Staging of(OutputTable table, String queryId, long epoch) {
    return new Staging(
        StoragePaths.child(
            table.location(), "_segue/" + UUID.nameUUIDFromBytes(queryId.getBytes(UTF_8))),
        epoch);
  }

  /** Where the data file with a name is staged. */
  public String dataFile(String name) {
    return pathOf(epoch + "_" + name + ".staged");
  }

  String newName(String extension) {
    return epoch + "_" + UUID.randomUUID() + extension;
  }

  String pathOf(String name) {
    return StoragePaths.child(folder, name);
  }

  String spoolFolder() {
    return folder + ".waiting";
  }

  /**
   * The staging of the run that made a file. A name without an epoch counts as a later run's, so
   * that no run deletes it.
   */
  Staging ownerOf(String name) {
    long owner = Numbers.parseLong(name.substring(0, Math.max(0, name.indexOf('_'))));
    return new Staging(folder, owner == Numbers.INVALID ? Long.MAX_VALUE : owner);
  }

  /** Deletes what this run and earlier ones left. A later run's files are its own. */
  void clear(Storage storage) throws IOException {
    for (FileInfo file : storage.list(folder)) {
      if (ownerOf(file.name()).epoch() <= epoch) {
        storage.delete(file.path());
      }
    }
  }
}
