package dev.segue.formats.parquet.read;

import dev.segue.storage.InputFile;
import java.io.IOException;

/** A file that each task opens for itself, under readers that outlive the task. */
final class ReopenedFile implements InputFile {
  private InputFile current;

  ReopenedFile(InputFile first) {
    current = first;
  }

  void use(InputFile opened) {
    current = opened;
  }

  @Override
  public String path() {
    return current.path();
  }

  @Override
  public long length() {
    return current.length();
  }

  @Override
  public void readFully(long position, byte[] buffer, int offset, int count) throws IOException {
    current.readFully(position, buffer, offset, count);
  }

  /** The tasks close their own. */
  @Override
  public void close() {}
}
