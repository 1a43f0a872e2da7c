package dev.segue.storage;

import dev.segue.storage.hadoop.HadoopStores;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Every store behind one {@link Storage}: the local disk, and {@code hdfs://} and {@code s3a://}
 * through Hadoop, none of which is loaded until the first remote path.
 */
public final class Stores implements Storage {
  private final Storage local = new LocalStorage();
  private final Map<String, String> hadoopProperties;
  private final Map<String, Storage> remoteByRoot = new HashMap<>();

  private Stores(Map<String, String> hadoopProperties) {
    this.hadoopProperties = Map.copyOf(hadoopProperties);
  }

  /**
   * Opens the storage of a run, given the job's {@code hadoop} properties. The caller closes it.
   */
  public static Storage open(Map<String, String> hadoopProperties) {
    return new Stores(hadoopProperties);
  }

  @Override
  public Optional<FileInfo> stat(String path) throws IOException {
    return storeOf(path).stat(path);
  }

  @Override
  public List<FileInfo> list(String folder) throws IOException {
    return storeOf(folder).list(folder);
  }

  @Override
  public InputFile open(String path) throws IOException {
    return storeOf(path).open(path);
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return storeOf(path).create(path);
  }

  @Override
  public OutputStream createUncached(String path) throws IOException {
    return storeOf(path).createUncached(path);
  }

  @Override
  public boolean createExclusive(String path, byte[] content) throws IOException {
    return storeOf(path).createExclusive(path, content);
  }

  @Override
  public void overwrite(String path, byte[] content) throws IOException {
    storeOf(path).overwrite(path, content);
  }

  @Override
  public void move(String from, String to) throws IOException {
    storeOf(from).move(from, to);
  }

  @Override
  public void link(String from, String to) throws IOException {
    storeOf(from).link(from, to);
  }

  @Override
  public void delete(String path) throws IOException {
    storeOf(path).delete(path);
  }

  @Override
  public Optional<Closeable> tryLock(String path) throws IOException {
    return storeOf(path).tryLock(path);
  }

  @Override
  public void requireWritable(String path) throws IOException {
    storeOf(path).requireWritable(path);
  }

  @Override
  public synchronized void close() throws IOException {
    for (Storage remote : remoteByRoot.values()) {
      remote.close();
    }
    remoteByRoot.clear();
  }

  private Storage storeOf(String path) throws IOException {
    return StoragePaths.isRemote(path) ? remote(rootOf(path)) : local;
  }

  private synchronized Storage remote(String root) throws IOException {
    Storage store = remoteByRoot.get(root);
    if (store == null) {
      requireHadoop(root);
      store = HadoopStores.connect(root, hadoopProperties);
      remoteByRoot.put(root, store);
    }
    return store;
  }

  private static void requireHadoop(String root) throws IOException {
    if (Stores.class.getResource("/org/apache/hadoop/fs/FileSystem.class") == null) {
      throw new IOException(
          "`"
              + root.substring(0, root.indexOf(':'))
              + "://` needs Hadoop's client. Add the dependency `dev.segue:segue-hadoop`.");
    }
  }

  /** The scheme and the authority, with a slash after them. */
  private static String rootOf(String path) {
    int slash = path.indexOf('/', path.indexOf("://") + "://".length());
    return slash < 0 ? path + "/" : path.substring(0, slash + 1);
  }
}
