package dev.segue.connectors.iceberg.catalog;

import dev.segue.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * A file that the library reads or writes.
 *
 * @param location as the metadata names it
 * @param path as storage takes it
 * @param knownLength -1 if it is not known
 */
record StoredFile(Storage storage, String location, String path, long knownLength)
    implements InputFile, OutputFile {
  private static final int BUFFER_BYTES = 1 << 20;

  @Override
  public long getLength() {
    try {
      return knownLength >= 0
          ? knownLength
          : storage.stat(path).orElseThrow(() -> new NoSuchFileException(path)).length();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean exists() {
    try {
      return storage.stat(path).isPresent();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public SeekableInputStream newStream() {
    try {
      return new Input(storage.open(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public PositionOutputStream create() {
    try {
      return new Output(storage.create(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The library overwrites only names that it has just made up. */
  @Override
  public PositionOutputStream createOrOverwrite() {
    return create();
  }

  @Override
  public InputFile toInputFile() {
    return this;
  }

  private static final class Input extends SeekableInputStream {
    private final dev.segue.storage.InputFile file;
    private final byte[] buffer;
    private long bufferStart;
    private int buffered;
    private long position;

    Input(dev.segue.storage.InputFile file) {
      this.file = file;
      buffer = new byte[(int) Math.min(BUFFER_BYTES, file.length())];
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void seek(long next) {
      position = next;
    }

    @Override
    public int read() throws IOException {
      return fill() ? buffer[(int) (position++ - bufferStart)] & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int offset, int wanted) throws IOException {
      if (wanted == 0 || !fill()) {
        return wanted == 0 ? 0 : -1;
      }
      int start = (int) (position - bufferStart);
      int count = Math.min(wanted, buffered - start);
      System.arraycopy(buffer, start, into, offset, count);
      position += count;
      return count;
    }

    @Override
    public void close() throws IOException {
      file.close();
    }

    /** Buffers the byte at the position, or returns false at the end. */
    private boolean fill() throws IOException {
      if (position >= file.length()) {
        return false;
      }
      if (position < bufferStart || position >= bufferStart + buffered) {
        int count = (int) Math.min(buffer.length, file.length() - position);
        buffered = 0;
        file.readFully(position, buffer, 0, count);
        bufferStart = position;
        buffered = count;
      }
      return true;
    }
  }

  private static final class Output extends PositionOutputStream {
    private final OutputStream out;
    private long position;

    Output(OutputStream out) {
      this.out = out;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      position++;
    }

    @Override
    public void write(byte[] values, int offset, int count) throws IOException {
      out.write(values, offset, count);
      position += count;
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
