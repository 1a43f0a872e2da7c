package dev.segue.checkpoint.store;

import dev.segue.spi.error.SegueException;
import dev.segue.storage.ProcessFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksObject;
import org.rocksdb.WriteOptions;

/**
 * One RocksDB database in a temporary folder, shared by all groups. The checkpoint's files are the
 * truth, so it has no write-ahead log and is deleted at the end. Its native memory is the block
 * cache and the write buffers.
 */
public final class RocksDatabase implements GroupStores {
  private static final long CACHE_BYTES = 256L << 20;
  private static final long WRITE_BUFFER_BYTES = 32L << 20;
  private static final int WRITE_BUFFERS = 3;
  private static final int FILTER_BITS_A_KEY = 10;

  private final Deque<RocksObject> natives = new ArrayDeque<>();
  private @Nullable ProcessFolder folder;
  private @Nullable Handles handles;
  private long groupsCreated;

  /** What a group needs to reach the database. */
  record Handles(RocksDB database, WriteOptions writeOptions, Path folder) {
    SegueException failure(RocksDBException cause) {
      return failureIn(folder, cause);
    }
  }

  private RocksDatabase() {}

  /** A backend that loads RocksDB when its first group is made. */
  public static GroupStores onFirstUse() {
    return new RocksDatabase();
  }

  @Override
  public synchronized GroupStore create() throws IOException {
    if (handles == null) {
      handles = open();
    }
    return new RocksGroup(handles, groupsCreated++);
  }

  @Override
  public synchronized void close() throws IOException {
    while (!natives.isEmpty()) {
      natives.pop().close();
    }
    handles = null;
    if (folder != null) {
      folder.close();
      folder = null;
    }
  }

  private Handles open() throws IOException {
    if (folder == null) {
      folder = ProcessFolder.create("rocksdb");
    }
    Path path = folder.path();
    try {
      // Unpack the native library into our folder, so that it is cleaned up even after a kill.
      NativeLibraryLoader.getInstance().loadLibrary(path.toString());
      RocksDB database = own(RocksDB.open(options(), path.resolve("data").toString()));
      return new Handles(database, own(new WriteOptions()).setDisableWAL(true), path);
    } catch (RocksDBException | UnsatisfiedLinkError e) {
      throw failureIn(path, e);
    }
  }

  private Options options() {
    RocksDB.loadLibrary();
    BlockBasedTableConfig tables =
        new BlockBasedTableConfig()
            .setBlockCache(own(new LRUCache(CACHE_BYTES, 2)))
            .setFilterPolicy(own(new BloomFilter(FILTER_BITS_A_KEY)))
            .setCacheIndexAndFilterBlocks(true)
            .setPinL0FilterAndIndexBlocksInCache(true);
    return own(new Options())
        .setCreateIfMissing(true)
        .setTableFormatConfig(tables)
        .setCompressionType(CompressionType.LZ4_COMPRESSION)
        .setWriteBufferSize(WRITE_BUFFER_BYTES)
        .setMaxWriteBufferNumber(WRITE_BUFFERS)
        .setMemtablePrefixBloomSizeRatio(0.05)
        .setMemtableWholeKeyFiltering(true)
        .setAvoidFlushDuringShutdown(true)
        .setInfoLogLevel(InfoLogLevel.ERROR_LEVEL)
        .setStatsDumpPeriodSec(0);
  }

  private <T extends RocksObject> T own(T object) {
    natives.push(object);
    return object;
  }

  private static SegueException failureIn(Path folder, Throwable cause) {
    return new SegueException("RocksDB failed in " + folder + ": " + cause.getMessage(), cause)
        .withNote(
            "The checkpoint is unharmed. Make room there, or point `-Djava.io.tmpdir` at another disk.");
  }
}
