package dev.segue.checkpoint.store;

import dev.segue.storage.LocalStorage;
import dev.segue.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A private local folder that is deleted at the end, or by a later run if this process is killed.
 */
final class LocalStateFolder implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(LocalStateFolder.class);

  /** Locked for as long as the folder is in use. */
  private static final String LOCK = "lock";

  /**
   * Made once the lock is held, so that a folder that is only just being made is not taken for
   * abandoned.
   */
  private static final String CLAIMED = "claimed";

  private static final Storage DISK = new LocalStorage();

  private final Path path;
  private final Closeable lock;

  private LocalStateFolder(Path path, Closeable lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Makes a folder, and deletes this user's abandoned ones with the same prefix. */
  static LocalStateFolder create(Path parent, String prefix) throws IOException {
    Path path = Files.createTempDirectory(parent.toAbsolutePath(), prefix);
    LocalStateFolder folder = new LocalStateFolder(path, lock(path).orElseThrow());
    Files.createFile(path.resolve(CLAIMED));
    try (DirectoryStream<Path> siblings =
        Files.newDirectoryStream(path.getParent(), prefix + "*")) {
      for (Path sibling : siblings) {
        folder.deleteIfAbandoned(sibling);
      }
    }
    return folder;
  }

  Path path() {
    return path;
  }

  @Override
  public void close() throws IOException {
    try (lock;
        Stream<Path> inside = Files.walk(path)) {
      for (Path file : inside.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    }
  }

  private void deleteIfAbandoned(Path other) {
    try {
      if (Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
          && Files.getOwner(other).equals(Files.getOwner(path))
          && Files.exists(other.resolve(CLAIMED))) {
        Optional<Closeable> freeLock = lock(other);
        if (freeLock.isPresent()) {
          new LocalStateFolder(other, freeLock.get()).close();
        }
      }
    } catch (IOException | UncheckedIOException e) {
      LOG.debug("Could not delete {}", other, e);
    }
  }

  private static Optional<Closeable> lock(Path folder) throws IOException {
    return DISK.tryLock(folder.resolve(LOCK).toString());
  }
}
