package dev.segue.storage;

import java.io.IOException;

/** Reads an {@link InputFile} in sequence. */
final class InputFileStream extends BulkInputStream {
  private final InputFile file;
  private long position;

  InputFileStream(InputFile file, long position) {
    this.file = file;
    this.position = position;
  }

  @Override
  public int read(byte[] buffer, int offset, int wanted) throws IOException {
    int count = (int) Math.min(wanted, file.length() - position);
    if (count <= 0) {
      return wanted == 0 ? 0 : -1;
    }
    file.readFully(position, buffer, offset, count);
    position += count;
    return count;
  }

  @Override
  public long skip(long wanted) {
    long count = Math.max(0, Math.min(wanted, file.length() - position));
    position += count;
    return count;
  }
}
