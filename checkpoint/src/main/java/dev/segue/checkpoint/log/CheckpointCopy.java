package dev.segue.checkpoint.log;

import dev.segue.checkpoint.Damage;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.storage.FileInfo;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Copies the files of a checkpoint's last commit, while its query may be running. When that deletes
 * one first, the copy turns to a newer commit. Files never change once committed, so those that it
 * has already stay.
 */
public final class CheckpointCopy {
  private static final int MOST_ATTEMPTS = 200;
  private static final int BUFFER_BYTES = 1 << 20;

  private final Storage storage;
  private final String from;
  private final String to;

  /** The length of each file that has been copied, by its path in the checkpoint. */
  private final Map<String, Long> copied = new HashMap<>();

  private long epoch;

  public CheckpointCopy(Storage storage, String from, String to) {
    this.storage = storage;
    this.from = from;
    this.to = to;
  }

  /**
   * Copies what one commit needs, and returns that commit's state.
   *
   * @param listed gives the files that a state lists, by their paths in the checkpoint
   * @param folders those whose files no state lists, so that all of them are copied
   */
  public Node copy(Function<Node, List<String>> listed, List<String> folders) throws IOException {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      Set<String> before = filesIn(folders);
      LogEntry entry = latest();
      Set<String> wanted = filesIn(folders);
      // A listing fits the entry if either of the two stood still meanwhile.
      if (!wanted.equals(before) && latest().position() != entry.position()) {
        continue;
      }
      List<String> required = listed.apply(entry.state());
      wanted.addAll(required);
      if (copyAll(wanted, required, entry)) {
        epoch = entry.epoch();
        return entry.state();
      }
    }
    throw new SegueException(
            "the checkpoint "
                + from
                + " changed faster than it could be copied, in "
                + MOST_ATTEMPTS
                + " tries.")
        .withNote("Try again once its query has caught up, or stop that first.");
  }

  /**
   * Makes the copy a checkpoint. Its runs number on from the original's, since the files' names
   * carry those numbers.
   */
  public void commit(Node state) throws IOException {
    LogFolder log = new LogFolder(storage, to);
    if (!storage.createExclusive(log.entry(0), new LogEntry(0, epoch, state).encode())) {
      throw new SegueException("another process has made a checkpoint in " + to + " meanwhile.");
    }
    copied.clear();
    log.writeHead(0);
  }

  /** Deletes the files of a copy that was not committed, and the folders that they leave empty. */
  public void discard() throws IOException {
    for (String file : List.copyOf(copied.keySet())) {
      delete(file);
    }
  }

  private boolean copyAll(Set<String> wanted, List<String> required, LogEntry entry)
      throws IOException {
    for (String file : List.copyOf(copied.keySet())) {
      if (!wanted.contains(file)) {
        delete(file);
      }
    }
    for (String file : wanted) {
      try {
        copy(file);
      } catch (NoSuchFileException e) {
        if (required.contains(file) && latest().position() == entry.position()) {
          throw Damage.missing(StoragePaths.child(from, file));
        }
        return false;
      }
    }
    return true;
  }

  private void copy(String file) throws IOException {
    try (InputFile input = storage.open(StoragePaths.child(from, file))) {
      // An earlier attempt may have met the file while it was being written.
      if (copied.getOrDefault(file, -1L) == input.length()) {
        return;
      }
      String target = StoragePaths.child(to, file);
      if (copied.put(file, -1L) != null) {
        storage.delete(target);
      }
      byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, input.length())];
      try (OutputStream out = storage.create(target)) {
        for (long position = 0; position < input.length(); position += buffer.length) {
          int count = (int) Math.min(buffer.length, input.length() - position);
          input.readFully(position, buffer, 0, count);
          out.write(buffer, 0, count);
        }
      }
      copied.put(file, input.length());
    }
  }

  private void delete(String file) throws IOException {
    copied.remove(file);
    String path = StoragePaths.child(to, file);
    do {
      storage.delete(path);
      path = StoragePaths.parent(path);
    } while (path.length() > to.length() && storage.list(path).isEmpty());
  }

  private LogEntry latest() throws IOException {
    return new LogFolder(storage, from)
        .latest()
        .orElseThrow(() -> new SegueException("there is no checkpoint in " + from));
  }

  private Set<String> filesIn(List<String> folders) throws IOException {
    Set<String> files = new TreeSet<>();
    for (String folder : folders) {
      for (FileInfo child : storage.list(StoragePaths.child(from, folder))) {
        String path = folder + "/" + child.name();
        files.addAll(child.isFolder() ? filesIn(List.of(path)) : Set.of(path));
      }
    }
    return files;
  }
}
