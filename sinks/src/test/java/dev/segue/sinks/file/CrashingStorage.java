package dev.segue.sinks.file;

import dev.segue.storage.FileInfo;
import dev.segue.storage.InputFile;
import dev.segue.storage.LocalStorage;
import dev.segue.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The local disk, which stops working at a chosen call: before that call takes effect, or after.
 */
final class CrashingStorage implements Storage {
  private final Storage disk = new LocalStorage();
  private final Map<String, byte[]> deleted = new HashMap<>();
  private final @Nullable Pause pause;
  private int momentsLeft;

  /** Each call has two moments. */
  CrashingStorage(int moment) {
    this(moment, null);
  }

  /** With a pause, it waits for that at the moment, and then works on. */
  CrashingStorage(int moment, @Nullable Pause pause) {
    momentsLeft = moment;
    this.pause = pause;
  }

  interface Pause {
    void run() throws IOException;
  }

  /** Brings back every deleted file, as a power cut may. */
  void undoDeletes() throws IOException {
    for (Map.Entry<String, byte[]> file : deleted.entrySet()) {
      disk.overwrite(file.getKey(), file.getValue());
    }
  }

  static final class Crash extends IOException {}

  @Override
  public Optional<FileInfo> stat(String path) throws IOException {
    return call(() -> disk.stat(path));
  }

  @Override
  public List<FileInfo> list(String folder) throws IOException {
    return call(() -> disk.list(folder));
  }

  @Override
  public InputFile open(String path) throws IOException {
    pass();
    return disk.open(path);
  }

  @Override
  public OutputStream create(String path) throws IOException {
    pass();
    return disk.create(path);
  }

  @Override
  public boolean createExclusive(String path, byte[] content) throws IOException {
    return call(() -> disk.createExclusive(path, content));
  }

  @Override
  public void overwrite(String path, byte[] content) throws IOException {
    if (content.length > 0) {
      throw new AssertionError("a sink overwrites only its empty marker");
    }
    call(
        () -> {
          disk.overwrite(path, content);
          return true;
        });
  }

  /** Moves as an object store does, so that a crash can leave both names. */
  @Override
  public void move(String from, String to) throws IOException {
    pass();
    if (!disk.createExclusive(to, disk.readAll(from))) {
      throw new FileAlreadyExistsException(to);
    }
    delete(from);
  }

  @Override
  public void delete(String path) throws IOException {
    pass();
    if (disk.stat(path).isPresent()) {
      deleted.put(path, disk.readAll(path));
    }
    disk.delete(path);
    pass();
  }

  @Override
  public Optional<Closeable> tryLock(String path) throws IOException {
    return disk.tryLock(path);
  }

  @Override
  public void close() {}

  private interface Call<T> {
    T run() throws IOException;
  }

  private <T> T call(Call<T> call) throws IOException {
    pass();
    T result = call.run();
    pass();
    return result;
  }

  private void pass() throws IOException {
    int left = momentsLeft--;
    if (pause == null && left <= 0) {
      throw new Crash();
    } else if (pause != null && left == 0) {
      pause.run();
    }
  }
}
