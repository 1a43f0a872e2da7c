package dev.segue.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Path;

/**
 * Writes to an open file, and names it in a failure. The JDK says only "No space left on device".
 */
public final class FileOutput extends OutputStream {
  private final Path file;
  private final OutputStream out;

  /** Closing it leaves the channel open. */
  public FileOutput(Path file, FileChannel channel) {
    this.file = file;
    out = Channels.newOutputStream(channel);
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    try {
      out.write(bytes, offset, count);
    } catch (IOException e) {
      throw naming(file, e);
    }
  }

  /**
   * A subclass, such as that of an interrupt, means something to its callers, and stays as it is.
   */
  static IOException naming(Path file, IOException failure) {
    if (failure.getClass() != IOException.class) {
      return failure;
    }
    IOException named = new FileSystemException(file.toString(), null, failure.getMessage());
    named.initCause(failure);
    return named;
  }
}
