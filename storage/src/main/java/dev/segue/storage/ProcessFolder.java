package dev.segue.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A private temporary folder that is deleted at the end, or by a later process if this one is
 * killed.
 */
public final class ProcessFolder implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(ProcessFolder.class);
  private static final String PREFIX = "segue-";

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

  private ProcessFolder(Path path, Closeable lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Makes one among the system's temporary files, with a word for its purpose in its name. */
  public static ProcessFolder create(String purpose) throws IOException {
    return create(Path.of(System.getProperty("java.io.tmpdir")), purpose);
  }

  /**
   * Makes one in a folder, and deletes this user's abandoned ones there, whatever their purpose.
   */
  static ProcessFolder create(Path parent, String purpose) throws IOException {
    Path path = Files.createTempDirectory(parent.toAbsolutePath(), PREFIX + purpose + "-");
    ProcessFolder folder = new ProcessFolder(path, lock(path).orElseThrow());
    Files.createFile(path.resolve(CLAIMED));
    for (Path sibling : folder.ownSiblings()) {
      deleteIfAbandoned(sibling);
    }
    return folder;
  }

  public Path path() {
    return path;
  }

  @Override
  public void close() throws IOException {
    try (lock;
        Stream<Path> inside = Files.walk(path)) {
      // The lock and the marker go last, so that only a later process finishes this deletion, if it
      // is cut short.
      List<Path> last = List.of(path.resolve(LOCK), path.resolve(CLAIMED), path);
      for (Path file :
          inside
              .sorted(
                  Comparator.<Path>comparingInt(last::indexOf)
                      .thenComparing(Comparator.reverseOrder()))
              .toList()) {
        Files.deleteIfExists(file);
      }
    } catch (DirectoryNotEmptyException e) {
      LOG.debug("Another process has locked {}, and deletes it", path, e);
    }
  }

  /** What this user has beside it under Segue's prefix. */
  private List<Path> ownSiblings() {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> siblings =
        Files.newDirectoryStream(
            path.getParent(),
            other -> other.getFileName().toString().startsWith(PREFIX) && isOwn(other))) {
      siblings.forEach(found::add);
    } catch (IOException | DirectoryIteratorException e) {
      LOG.debug("Could not list {}", path.getParent(), e);
    }
    return found;
  }

  private boolean isOwn(Path other) {
    try {
      return Files.getOwner(other, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(path));
    } catch (IOException deletedMeanwhile) {
      return false;
    }
  }

  private static void deleteIfAbandoned(Path other) {
    try {
      if (Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
          && Files.exists(other.resolve(CLAIMED))) {
        Optional<Closeable> freeLock = lock(other);
        if (freeLock.isPresent()) {
          new ProcessFolder(other, freeLock.get()).close();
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
