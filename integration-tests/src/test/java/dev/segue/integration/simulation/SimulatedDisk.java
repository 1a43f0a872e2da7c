package dev.segue.integration.simulation;

import dev.segue.storage.FileInfo;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Files in memory, which keep no more through a power cut than {@link Storage} promises. */
final class SimulatedDisk {
  private final Flaw flaw;
  private final NavigableMap<String, byte[]> files = new TreeMap<>();
  private final NavigableSet<String> folders = new TreeSet<>();
  private final Set<String> locked = new HashSet<>();

  /** For each file with changes that are not durable, what a power cut may leave of it. */
  private final Map<String, List<Optional<byte[]>>> unsynced = new LinkedHashMap<>();

  private String delayedCommit = "";

  SimulatedDisk(Flaw flaw) {
    this.flaw = flaw;
  }

  synchronized Optional<FileInfo> stat(String path) {
    byte[] content = files.get(path);
    if (content != null) {
      return Optional.of(new FileInfo(path, false, content.length, 0));
    }
    return folders.contains(path) ? Optional.of(new FileInfo(path, true, 0, 0)) : Optional.empty();
  }

  synchronized List<FileInfo> list(String folder) {
    String inside = StoragePaths.child(folder, "");
    return Stream.of(files.navigableKeySet(), folders)
        .flatMap(paths -> paths.subSet(inside, inside + Character.MAX_VALUE).stream())
        .filter(path -> path.indexOf('/', inside.length()) < 0)
        .map(path -> stat(path).orElseThrow())
        .toList();
  }

  synchronized byte[] read(String path) throws NoSuchFileException {
    return contentOf(path).orElseThrow(() -> new NoSuchFileException(path));
  }

  /** The content of the files below a folder that a reader would take, by path. */
  synchronized Map<String, byte[]> visibleFiles(String folder) {
    Map<String, byte[]> visible = new TreeMap<>();
    files
        .subMap(folder + "/", folder + "0")
        .forEach(
            (path, content) -> {
              if (!path.contains("/.") && !path.contains("/_")) {
                visible.put(path, content);
              }
            });
    return visible;
  }

  /** Writes a file, unless it exists, without a sync. */
  synchronized boolean createIfAbsent(String path, byte[] content) {
    boolean isNew = !files.containsKey(path);
    if (isNew) {
      write(path, content);
    }
    return isNew;
  }

  synchronized boolean createDurably(String path, byte[] content) {
    boolean isNew = createIfAbsent(path, content);
    if (isNew) {
      sync(path);
    }
    return isNew;
  }

  /** Adds to a file that is being written. If it was deleted meanwhile, the bytes go nowhere. */
  synchronized void append(String path, byte[] more) {
    contentOf(path)
        .ifPresent(
            old ->
                write(
                    path,
                    ByteBuffer.allocate(old.length + more.length).put(old).put(more).array()));
  }

  synchronized void overwrite(String path, byte[] content) {
    write(path, new byte[0]);
    write(path, content);
  }

  synchronized void sync(String path) {
    if (flaw == Flaw.PUBLISHED_BEFORE_COMMIT && path.startsWith(Scenario.CHECKPOINT + "/log/")) {
      unsynced.remove(delayedCommit);
      delayedCommit = path;
    } else if (!(flaw == Flaw.UNSYNCED_STATE && path.endsWith(".changelog"))
        && !(flaw == Flaw.UNSYNCED_OUTPUT && path.startsWith(Scenario.OUTPUTS))) {
      unsynced.remove(path);
    }
  }

  synchronized void move(String from, String to) throws IOException {
    byte[] content = read(from);
    if (!createDurably(to, content)) {
      throw new FileAlreadyExistsException(to);
    }
    delete(from);
  }

  synchronized void delete(String path) throws IOException {
    if (files.containsKey(path)) {
      remember(path);
      files.remove(path);
    } else if (!list(path).isEmpty()) {
      throw new DirectoryNotEmptyException(path);
    }
    folders.remove(path);
  }

  synchronized boolean lock(String path) {
    createIfAbsent(path, new byte[0]);
    return locked.add(path);
  }

  synchronized void unlock(String path) {
    locked.remove(path);
  }

  /** Leaves each unsynced file as it was at some moment since its last sync. */
  synchronized void cutPower(Random random) {
    unsynced.forEach(
        (path, earlier) -> {
          int moment = random.nextInt(earlier.size() + 1);
          if (moment < earlier.size()) {
            files.remove(path);
            earlier.get(moment).ifPresent(content -> put(path, content));
          }
        });
    unsynced.clear();
  }

  private void write(String path, byte[] content) {
    remember(path);
    put(path, content);
  }

  private void put(String path, byte[] content) {
    files.put(path, content);
    for (String folder = StoragePaths.parent(path);
        folder.length() > 1;
        folder = StoragePaths.parent(folder)) {
      folders.add(folder);
    }
  }

  private void remember(String path) {
    unsynced.computeIfAbsent(path, unused -> new ArrayList<>()).add(contentOf(path));
  }

  private Optional<byte[]> contentOf(String path) {
    return Optional.ofNullable(files.get(path));
  }
}
