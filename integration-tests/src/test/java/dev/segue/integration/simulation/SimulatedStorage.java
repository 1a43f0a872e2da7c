package dev.segue.integration.simulation;

import dev.segue.storage.FileInfo;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A simulated disk, as one process sees it. */
record SimulatedStorage(SimulatedDisk disk, SimulatedProcess process) implements Storage {
  private static final SimulatedProcess.Access READ = SimulatedProcess.Access.READ;
  private static final SimulatedProcess.Access WRITE = SimulatedProcess.Access.WRITE;

  @Override
  public Optional<FileInfo> stat(String path) throws IOException {
    return process.call("stat " + path, READ, () -> disk.stat(path));
  }

  @Override
  public List<FileInfo> list(String folder) throws IOException {
    return process.call("list " + folder, READ, () -> disk.list(folder));
  }

  @Override
  public InputFile open(String path) throws IOException {
    return new Input(path, process.call("open " + path, READ, () -> disk.read(path)));
  }

  @Override
  public OutputStream create(String path) throws IOException {
    if (!process.call("create " + path, WRITE, () -> disk.createIfAbsent(path, new byte[0]))) {
      throw new FileAlreadyExistsException(path);
    }
    return new Output(path);
  }

  @Override
  public boolean createExclusive(String path, byte[] content) throws IOException {
    return process.call(
        "createExclusive " + path, WRITE, () -> disk.createDurably(path, content.clone()));
  }

  @Override
  public void overwrite(String path, byte[] content) throws IOException {
    process.run("overwrite " + path, WRITE, () -> disk.overwrite(path, content.clone()));
  }

  @Override
  public void move(String from, String to) throws IOException {
    process.run("move " + from, WRITE, () -> disk.move(from, to));
  }

  @Override
  public void delete(String path) throws IOException {
    process.run("delete " + path, READ, () -> disk.delete(path));
  }

  @Override
  public Optional<Closeable> tryLock(String path) throws IOException {
    process.run("lock " + path, READ, () -> {});
    if (process.fault() == Fault.PAUSED) {
      return Optional.of(() -> {});
    }
    return disk.lock(path) ? Optional.of(() -> disk.unlock(path)) : Optional.empty();
  }

  @Override
  public void close() {}

  private final class Input implements InputFile {
    private final String path;
    private final byte[] content;

    Input(String path, byte[] content) {
      this.path = path;
      this.content = content;
    }

    @Override
    public String path() {
      return path;
    }

    @Override
    public long length() {
      return content.length;
    }

    @Override
    public void readFully(long position, byte[] buffer, int offset, int count) throws IOException {
      if (position + count > content.length) {
        throw new EOFException(path + " ends before byte " + (position + count));
      }
      process.run(
          "read " + path,
          READ,
          () -> System.arraycopy(content, (int) position, buffer, offset, count));
    }

    @Override
    public void close() {}
  }

  private final class Output extends OutputStream {
    private final String path;
    private boolean isClosed;

    Output(String path) {
      this.path = path;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
      process.write(
          "write " + path,
          WRITE,
          () -> disk.append(path, Arrays.copyOfRange(bytes, start, start + length)),
          () -> disk.append(path, Arrays.copyOfRange(bytes, start, start + length / 2)));
    }

    @Override
    public void close() throws IOException {
      if (!isClosed) {
        isClosed = true;
        process.run("sync " + path, WRITE, () -> disk.sync(path));
      }
    }
  }
}
