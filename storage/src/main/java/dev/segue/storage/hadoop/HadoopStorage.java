package dev.segue.storage.hadoop;

import dev.segue.storage.FileInfo;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FutureIO;

/** The code that HDFS and S3 share. They differ in how a file is published atomically. */
abstract sealed class HadoopStorage implements Storage permits HdfsStorage, S3Storage {
  private final String root;
  private final FileSystem files;

  HadoopStorage(String root, FileSystem files) {
    this.root = root;
    this.files = files;
  }

  /** Starts a file that is durable once it is closed. */
  abstract FSDataOutputStream startFile(Path path) throws IOException;

  /** Moves a file, making the target's folders, or returns false. */
  abstract boolean rename(Path from, Path to) throws IOException;

  @Override
  public final Optional<FileInfo> stat(String path) throws IOException {
    try {
      return Optional.of(describe(path, call(path, files::getFileStatus)));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public final List<FileInfo> list(String folder) throws IOException {
    List<FileInfo> children = new ArrayList<>();
    try {
      for (FileStatus child : call(folder, files::listStatus)) {
        children.add(describe(StoragePaths.child(folder, child.getPath().getName()), child));
      }
    } catch (NoSuchFileException e) {
      return List.of();
    }
    return children;
  }

  @Override
  public final InputFile open(String path) throws IOException {
    return call(
        path,
        file -> {
          FileStatus status = files.getFileStatus(file);
          FSDataInputStream in =
              FutureIO.awaitFuture(files.openFile(file).withFileStatus(status).build());
          return new RemoteInput(path, status.getLen(), in);
        });
  }

  @Override
  public final OutputStream create(String path) throws IOException {
    return new RemoteOutput(path, call(path, this::startFile));
  }

  @Override
  public final void move(String from, String to) throws IOException {
    if (call(from, source -> rename(source, pathOf(to)))) {
      return;
    } else if (stat(from).isEmpty()) {
      throw new NoSuchFileException(from);
    } else if (stat(to).isPresent()) {
      throw new FileAlreadyExistsException(to);
    }
    throw new IOException("could not move " + from + " to " + to);
  }

  @Override
  public final void delete(String path) throws IOException {
    call(path, file -> files.delete(file, false));
  }

  @Override
  public final Optional<Closeable> tryLock(String path) {
    return Optional.of(() -> {});
  }

  @Override
  public final void close() throws IOException {
    files.close();
  }

  /** Runs something on a path, and translates its failure. */
  final <T> T call(String path, Call<T> call) throws IOException {
    try {
      return call.on(pathOf(path));
    } catch (IOException | RuntimeException e) {
      throw HadoopFailures.translate(root, path, e);
    }
  }

  /** A bare {@code s3a://bucket} would mean the user's home folder. */
  private Path pathOf(String path) {
    return new Path(path.length() < root.length() ? root : path);
  }

  private static FileInfo describe(String path, FileStatus status) {
    return new FileInfo(path, status.isDirectory(), status.getLen(), status.getModificationTime());
  }

  @FunctionalInterface
  interface Call<T> {
    T on(Path path) throws IOException;
  }

  private final class RemoteInput implements InputFile {
    private final String path;
    private final long length;
    private final FSDataInputStream in;

    RemoteInput(String path, long length, FSDataInputStream in) {
      this.path = path;
      this.length = length;
      this.in = in;
    }

    @Override
    public String path() {
      return path;
    }

    @Override
    public long length() {
      return length;
    }

    @Override
    public void readFully(long position, byte[] buffer, int offset, int count) throws IOException {
      if (position + count > length) {
        throw new EOFException(path + " ends before byte " + (position + count));
      } else if (count == 0) {
        return;
      }
      try {
        // A positioned read would open a new connection each time.
        in.seek(position);
        in.readFully(buffer, offset, count);
      } catch (IOException | RuntimeException e) {
        throw HadoopFailures.translate(root, path, e);
      }
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }

  private final class RemoteOutput extends OutputStream {
    private final String path;
    private final FSDataOutputStream out;

    RemoteOutput(String path, FSDataOutputStream out) {
      this.path = path;
      this.out = out;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int count) throws IOException {
      try {
        out.write(bytes, offset, count);
      } catch (IOException | RuntimeException e) {
        throw HadoopFailures.translate(root, path, e);
      }
    }

    @Override
    public void close() throws IOException {
      try {
        out.close();
      } catch (IOException | RuntimeException e) {
        throw HadoopFailures.translate(root, path, e);
      }
    }
  }
}
