package dev.segue.connectors.delta.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.storage.FileInfo;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Comparator;
import java.util.Optional;

/** Kernel's files on a {@link Storage}. Kernel's own log store for S3 is safe in one JVM only. */
record StorageFileIO(Storage storage) implements FileIO {
  @Override
  public CloseableIterator<FileStatus> listFrom(String path) throws IOException {
    String first = StoragePaths.name(path);
    return Utils.toCloseableIterator(
        storage.list(StoragePaths.parent(path)).stream()
            .filter(file -> !file.isFolder() && file.name().compareTo(first) >= 0)
            .sorted(Comparator.comparing(FileInfo::path))
            .map(StorageFileIO::statusOf)
            .iterator());
  }

  @Override
  public FileStatus getFileStatus(String path) throws IOException {
    return statusOf(storage.stat(path).orElseThrow(() -> new FileNotFoundException(path)));
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  /** The storage makes a file's folders with the file. */
  @Override
  public boolean mkdirs(String path) {
    return true;
  }

  @Override
  public InputFile newInputFile(String path, long length) {
    return new Input(this, path, length);
  }

  @Override
  public OutputFile newOutputFile(String path) {
    return new Output(storage, path);
  }

  @Override
  public boolean delete(String path) throws IOException {
    storage.delete(path);
    storage.delete(hadoopChecksumOf(path));
    return true;
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public void copyFileAtomically(String from, String to, boolean overwrite) throws IOException {
    write(storage, to, storage.readAll(from), overwrite);
  }

  private static void write(Storage storage, String path, byte[] content, boolean overwrite)
      throws IOException {
    if (overwrite) {
      // Spark would check the new content against the checksum that it left for the old.
      storage.delete(hadoopChecksumOf(path));
      storage.overwrite(path, content);
    } else if (!storage.createExclusive(path, content)) {
      throw new FileAlreadyExistsException(path);
    }
  }

  private static String hadoopChecksumOf(String path) {
    return StoragePaths.child(StoragePaths.parent(path), "." + StoragePaths.name(path) + ".crc");
  }

  private static FileStatus statusOf(FileInfo file) {
    return FileStatus.of(file.path(), file.length(), file.modifiedMillis());
  }

  /**
   * @param statedLength not positive if Kernel does not know it
   */
  private record Input(StorageFileIO files, String path, long statedLength) implements InputFile {
    @Override
    public long length() throws IOException {
      return statedLength > 0 ? statedLength : files.getFileStatus(path).getSize();
    }

    @Override
    public SeekableInputStream newStream() throws IOException {
      try {
        return new Reader(files.storage().open(path));
      } catch (NoSuchFileException e) {
        // Kernel knows a missing file by this class only.
        throw (IOException) new FileNotFoundException(path).initCause(e);
      }
    }
  }

  private record Output(Storage storage, String path) implements OutputFile {
    @Override
    public PositionOutputStream create(boolean putIfAbsent) {
      throw new UnsupportedOperationException("only Kernel's own Parquet writer streams files");
    }

    @Override
    public void writeAtomically(CloseableIterator<String> lines, boolean overwrite)
        throws IOException {
      StringBuilder text = new StringBuilder();
      try (lines) {
        lines.forEachRemaining(line -> text.append(line).append('\n'));
      }
      write(storage, path, text.toString().getBytes(UTF_8), overwrite);
    }
  }

  private static final class Reader extends SeekableInputStream {
    private final dev.segue.storage.InputFile file;
    private InputStream in;
    private long position;

    Reader(dev.segue.storage.InputFile file) {
      this.file = file;
      in = file.streamFrom(0);
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void seek(long target) {
      position = target;
      in = file.streamFrom(target);
    }

    @Override
    public int read() throws IOException {
      int next = in.read();
      position += next < 0 ? 0 : 1;
      return next;
    }

    @Override
    public int read(byte[] buffer, int offset, int wanted) throws IOException {
      int count = in.read(buffer, offset, wanted);
      position += Math.max(0, count);
      return count;
    }

    @Override
    public void readFully(byte[] buffer, int offset, int count) throws IOException {
      if (readNBytes(buffer, offset, count) < count) {
        throw new EOFException(file.path() + " ends at byte " + position);
      }
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
