package dev.segue.cli;

import dev.segue.storage.FileInfo;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Storage that lists a folder once, for a command that looks at the same data several times.
 *
 * @param listings by folder. Several of these may share them
 * @param remembers whether it adds to them
 */
record ListedOnce(Storage storage, Map<String, List<FileInfo>> listings, boolean remembers)
    implements Storage {
  @Override
  public List<FileInfo> list(String folder) throws IOException {
    String name = folder.endsWith("/") ? folder : folder + "/";
    List<FileInfo> children = listings.get(name);
    if (children == null) {
      children = List.copyOf(storage.list(folder));
      if (remembers) {
        listings.put(name, children);
      }
    }
    return children;
  }

  @Override
  public Optional<FileInfo> stat(String path) throws IOException {
    return storage.stat(path);
  }

  @Override
  public InputFile open(String path) throws IOException {
    return storage.open(path);
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return storage.create(path);
  }

  @Override
  public boolean createExclusive(String path, byte[] content) throws IOException {
    return storage.createExclusive(path, content);
  }

  @Override
  public void overwrite(String path, byte[] content) throws IOException {
    storage.overwrite(path, content);
  }

  @Override
  public void move(String from, String to) throws IOException {
    storage.move(from, to);
  }

  @Override
  public void delete(String path) throws IOException {
    storage.delete(path);
  }

  @Override
  public Optional<Closeable> tryLock(String path) throws IOException {
    return storage.tryLock(path);
  }

  @Override
  public void close() throws IOException {
    storage.close();
  }
}
