package dev.segue.connectors.delta.log;

import com.fasterxml.jackson.core.JacksonException;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import dev.segue.storage.FileInfo;
import dev.segue.storage.StoragePaths;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.CheckpointAlreadyExistsException;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.util.FileNames;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One table's log, for one thread. All calls to Kernel go through it, so that their failures make
 * sense to users.
 */
public final class DeltaLog {
  private final ConnectorContext context;
  private final String location;
  private final Engine engine;
  private @Nullable Snapshot newest;

  /** The file of the newest commit. It changes if the table is replaced, or the commit expires. */
  private Optional<FileInfo> newestFile = Optional.empty();

  /** Something that Kernel does. */
  @FunctionalInterface
  public interface Call<T> {
    T on(Engine engine) throws IOException;
  }

  /** Touches nothing. */
  public DeltaLog(String path, ConnectorContext context) {
    this.context = context;
    location = context.resolve(path);
    engine = new LogEngine(context.storage(), UnaryOperator.identity());
  }

  /** The table's folder. */
  public String location() {
    return location;
  }

  /** How messages name the table. */
  public String name() {
    return context.display(location);
  }

  /** The newest version; empty if there is no table. It lists the log only if that has changed. */
  public Optional<Snapshot> newest() throws IOException {
    // In this order, since commits expire oldest first.
    if (newest != null
        && commitFile(newest.getVersion() + 1).isEmpty()
        && newestFile.isPresent()
        && newestFile.equals(commitFile(newest.getVersion()))) {
      return Optional.of(newest);
    }
    return reload();
  }

  /** Takes the version that a commit has just made for the newest, which saves reading it. */
  public void advanceTo(Snapshot committed) throws IOException {
    newestFile = commitFile(committed.getVersion());
    newest = committed;
  }

  /** Writes a checkpoint of the newest version, and deletes the commits that have expired. */
  public void writeCheckpoint() throws IOException {
    // Kernel deletes commits only from a version that it has loaded as the newest.
    Snapshot snapshot = reload().orElseThrow(this::missing);
    newest = null;
    call(
        unused -> {
          long retention = TableConfig.TOMBSTONE_RETENTION.fromMetadata(snapshot.getMetadata());
          Tombstones tombstones = new Tombstones(engine, context.clock().millis() - retention);
          try {
            snapshot.writeCheckpoint(new LogEngine(context.storage(), tombstones::select));
          } catch (CheckpointAlreadyExistsException expected) {
            // Another writer was first, and its checkpoint of this version serves as well.
          }
          return snapshot;
        });
  }

  /** The error for a table that is not there. */
  public SegueException missing() {
    return new SegueException(
            "there is no Delta table in `"
                + name()
                + "`, since it has no commit in a `_delta_log` folder.")
        .withNote("A table's `path` is the folder that holds `_delta_log`.");
  }

  /** Runs a call, and throws the store's own failure if that is what ended it. */
  public <T> T call(Call<T> call) throws IOException {
    try {
      return call.on(engine);
    } catch (SegueException e) {
      throw e;
    } catch (UnsupportedTableFeatureException e) {
      throw lacking(String.join("`, `", new TreeSet<>(e.getUnsupportedFeatures())));
    } catch (UnsupportedProtocolVersionException e) {
      throw new SegueException(
          "the table `"
              + name()
              + "` needs version "
              + e.getVersion()
              + " of Delta's "
              + e.getVersionType().name().toLowerCase(Locale.ROOT)
              + " protocol, which Segue lacks.",
          e);
    } catch (RuntimeException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof IOException failure && !(cause instanceof JacksonException)) {
          throw failure;
        }
      }
      String message = String.valueOf(e.getMessage());
      // Kernel has no exception of its own for a table whose commits a catalog keeps.
      throw message.contains("catalogManaged")
          ? lacking("catalogManaged")
          : new SegueException(
              "the log of the table `" + name() + "` cannot be used: " + message, e);
    }
  }

  /** The error for a table feature. */
  public SegueException lacking(String feature) {
    return new SegueException(
        "the table `" + name() + "` uses the feature `" + feature + "`, which Segue lacks.");
  }

  private Optional<Snapshot> reload() throws IOException {
    newest = null;
    Optional<Snapshot> found =
        call(
            engine -> {
              try {
                return Optional.of(TableManager.loadSnapshot(location).build(engine));
              } catch (TableNotFoundException e) {
                return Optional.empty();
              }
            });
    if (found.isPresent()) {
      advanceTo(found.get());
    }
    return found;
  }

  /** The file of a commit, unless that is yet to come or has expired. */
  public Optional<FileInfo> commitFile(long version) throws IOException {
    return context
        .storage()
        .stat(FileNames.deltaFile(StoragePaths.child(location, "_delta_log"), version));
  }
}
