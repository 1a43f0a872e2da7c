package dev.segue.sources.file.listing;

import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.OptionalLong;
import java.util.zip.CRC32C;

/**
 * Identifies a file, whatever its name, by its length and a checksum of its first and last bytes.
 * Those bytes are captured while the file is read, so the checksum costs no extra request.
 */
public final class FileFingerprint implements InputFile {
  private static final int HEAD_BYTES = 4 << 10;

  /** Enough to reach the sizes and bounds in a Parquet footer. */
  private static final int TAIL_BYTES = 64 << 10;

  private final InputFile file;
  private final long length;
  private final boolean mayGrow;
  private final Stretch head;
  private final Stretch tail;

  /** It owns the file. */
  public FileFingerprint(InputFile file, long mostBytes, boolean mayGrow) {
    this.file = file;
    this.mayGrow = mayGrow;
    length = Math.min(mostBytes, file.length());
    head = new Stretch(0, Math.min(length, HEAD_BYTES));
    tail = new Stretch(Math.max(0, length - TAIL_BYTES), length);
  }

  /** The checksum that a file had at some length, or empty if it is gone or shorter. */
  public static OptionalLong checksumAt(Storage storage, String path, long length)
      throws IOException {
    try (FileFingerprint ends = new FileFingerprint(storage.open(path), length, false)) {
      return ends.length == length ? OptionalLong.of(ends.checksum()) : OptionalLong.empty();
    } catch (NoSuchFileException e) {
      return OptionalLong.empty();
    }
  }

  /** Whether a file begins with the version that a bookmark was made in. */
  public static boolean startsAsBefore(Storage storage, String path, Bookmark bookmark)
      throws IOException {
    return bookmark.ends() != null
        && checksumAt(storage, path, bookmark.file().length())
            .equals(OptionalLong.of(bookmark.ends()));
  }

  /** Whether the ends of a file of this length are all of it. */
  public static boolean cover(long length) {
    return length <= HEAD_BYTES + TAIL_BYTES;
  }

  /** The head's checksum in the high half, and the tail's in the low. */
  public long checksum() throws IOException {
    // Compute the tail first: in a small file it includes the head, which then needs no read.
    long ofTail = tail.checksum();
    return head.checksum() << Integer.SIZE | ofTail;
  }

  @Override
  public String path() {
    return file.path();
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public boolean mayGrow() {
    return mayGrow;
  }

  @Override
  public void readFully(long position, byte[] buffer, int offset, int count) throws IOException {
    if (position >= tail.start && position + count <= tail.start + tail.filled) {
      System.arraycopy(tail.bytes, (int) (position - tail.start), buffer, offset, count);
    } else {
      file.readFully(position, buffer, offset, count);
    }
    head.keep(position, buffer, offset, count);
    tail.keep(position, buffer, offset, count);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** Some bytes of the file, filled from the front. */
  private final class Stretch {
    private final long start;
    private final byte[] bytes;
    private int filled;

    Stretch(long start, long end) {
      this.start = start;
      bytes = new byte[(int) (end - start)];
    }

    void keep(long position, byte[] buffer, int offset, int count) {
      long skipped = start + filled - position;
      if (skipped >= 0 && skipped < count) {
        int taken = (int) Math.min(count - skipped, bytes.length - filled);
        System.arraycopy(buffer, offset + (int) skipped, bytes, filled, taken);
        filled += taken;
      }
    }

    long checksum() throws IOException {
      if (filled < bytes.length) {
        readFully(start + filled, bytes, filled, bytes.length - filled);
      }
      CRC32C checksum = new CRC32C();
      checksum.update(bytes);
      return checksum.getValue();
    }
  }
}
