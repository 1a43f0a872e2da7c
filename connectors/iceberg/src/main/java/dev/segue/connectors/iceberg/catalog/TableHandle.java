package dev.segue.connectors.iceberg.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.SegueException;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.jspecify.annotations.Nullable;

/** One table, in a folder or a catalog, which may not exist yet. It is for one thread at a time. */
public final class TableHandle implements Closeable {
  /**
   * For reading manifests. The library's own pool stops taking work when the JVM is asked to end,
   * before a clean stop's last commit.
   */
  public static final ExecutorService WORKERS = newWorkers();

  private static final int NEWEST_FORMAT_VERSION = 3;
  private static final int THREADS = 8;

  private final TableAddress address;
  private final ConnectorContext context;
  private final boolean writes;
  private final StorageFileIO io;
  private final LibraryFailures failures;
  private final @Nullable FolderOperations folder;
  private @Nullable CatalogConnection catalog;
  private @Nullable TableOperations operations;

  /** Something that uses the library. */
  public interface Call<T> {
    T run() throws IOException;
  }

  /** Touches nothing yet. */
  public TableHandle(TableAddress address, ConnectorContext context, boolean writes) {
    this.address = address;
    this.context = context;
    this.writes = writes;
    String root = address.folders(context).stream().findFirst().orElse(null);
    io = new StorageFileIO(context, root);
    failures = new LibraryFailures(name(), requireNonNullElse(address.catalog(), Map.of()));
    folder =
        root == null
            ? null
            : new FolderOperations(
                context.storage(),
                io,
                root,
                address.place(context).filter(TableAddress::isMetadataFile).orElse(null));
  }

  public String name() {
    return address.name(context);
  }

  public StorageFileIO io() {
    return io;
  }

  /** Runs something, and explains what the library throws. */
  public <T> T call(Call<T> call) throws IOException {
    try {
      return call.run();
    } catch (RuntimeException e) {
      throw failures.explain(e);
    }
  }

  /** Looks at the table again, and returns whether it exists. */
  public boolean refresh() throws IOException {
    operations =
        call(() ->
                folder == null
                    ? refreshInCatalog()
                    : Optional.ofNullable(folder.refresh()).<TableOperations>map(found -> folder))
            .orElse(null);
    if (writes && folder != null && !folder.isWritable()) {
      throw new SegueException(
              "`"
                  + name()
                  + "` is a metadata file, or the folder of a catalog's table, so other readers would not see a commit there.")
          .withNote(
              "Give the table's `catalog` and `table`, or the folder of a table in Hadoop's layout.");
    } else if (operations != null) {
      refuseUnsupported(metadata());
    }
    return operations != null;
  }

  /** Looks at the table again, which must exist. */
  public void refreshExisting() throws IOException {
    if (refresh()) {
      return;
    }
    if (folder != null) {
      throw new SegueException("there is no Iceberg table at `" + name() + "`.")
          .withNote(
              "Give the folder that holds its `metadata` folder, or one of its `.metadata.json` files.");
    }
    SegueException missing = new SegueException("the catalog has no table `" + name() + "`.");
    throw requireNonNull(catalog).tables() instanceof JdbcCatalog jdbc
        ? missing.withNote(
            "It looked in the catalog named `"
                + jdbc.name()
                + "`. Set `name` in `catalog` to the one that the table's writers use.")
        : missing;
  }

  /** Creates the table, unless another writer has just done so, and looks at it. */
  public void create(Schema schema, PartitionSpec spec, Map<String, String> properties)
      throws IOException {
    call(
        () -> {
          try {
            if (folder == null) {
              createInCatalog(schema, spec, properties);
            } else {
              folder.commit(
                  null,
                  TableMetadata.newTableMetadata(
                      schema, spec, address.folders(context).get(0), properties));
            }
            return true;
          } catch (AlreadyExistsException | CommitFailedException e) {
            return false;
          }
        });
    refreshExisting();
  }

  /** Finishes a commit that a crash cut short after it took effect. */
  public void finishLastCommit() throws IOException {
    if (folder != null) {
      folder.repairHint();
    }
  }

  /** The metadata as of the last look or commit. */
  public TableMetadata metadata() {
    return operations().current();
  }

  public TableOperations operations() {
    return requireNonNull(operations, "the table does not exist");
  }

  /** The library's view of a table, which reports no metrics. */
  public BaseTable tableOver(TableOperations over) {
    return new BaseTable(over, name(), report -> {});
  }

  @Override
  public void close() {
    if (catalog != null) {
      Resources.discard(catalog.connection());
    }
  }

  private Optional<TableOperations> refreshInCatalog() {
    if (catalog == null) {
      catalog = CatalogConnection.connect(requireNonNull(address.catalog()), io, context, writes);
    }
    try {
      if (operations != null) {
        try {
          operations.refresh();
          return Optional.of(operations);
        } catch (IllegalStateException replaced) {
          // The library refuses to go on with another table of the same name.
          catalog.tables().invalidateTable(identifier());
        }
      }
      return Optional.of(
          ((HasTableOperations) catalog.tables().loadTable(identifier())).operations());
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      return Optional.empty();
    }
  }

  private void createInCatalog(Schema schema, PartitionSpec spec, Map<String, String> properties) {
    CatalogConnection open = requireNonNull(catalog);
    try {
      open.tables().createTable(identifier(), schema, spec, properties);
    } catch (NoSuchNamespaceException | NoSuchTableException e) {
      // A REST catalog may give either for a missing namespace.
      try {
        open.namespaceMaker().accept(identifier().namespace());
      } catch (AlreadyExistsException byAnother) {
        // Another writer has just made the namespace.
      }
      open.tables().createTable(identifier(), schema, spec, properties);
    }
  }

  private TableIdentifier identifier() {
    return TableIdentifier.parse(requireNonNull(address.table()));
  }

  private void refuseUnsupported(TableMetadata table) {
    if (table.formatVersion() > NEWEST_FORMAT_VERSION) {
      throw new SegueException(
          "the table `"
              + name()
              + "` has format version "
              + table.formatVersion()
              + ". Segue knows versions 1 to "
              + NEWEST_FORMAT_VERSION
              + ".");
    } else if (table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw new SegueException(
          "the table `" + name() + "` uses encryption, which Segue does not support.");
    }
  }

  private static ExecutorService newWorkers() {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            work -> {
              Thread thread = new Thread(work, "segue-iceberg");
              thread.setDaemon(true);
              return thread;
            });
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
