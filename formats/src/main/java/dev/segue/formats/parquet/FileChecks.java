package dev.segue.formats.parquet;

import dev.segue.spi.error.SegueException;
import org.jspecify.annotations.Nullable;

/** Validates the lengths and counts that a file declares, before memory is allocated for them. */
public final class FileChecks {
  private static final long LARGEST_BUFFER =
      Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 4);

  private FileChecks() {}

  public static SegueException damaged(String what) {
    return damaged(what, null);
  }

  public static SegueException damaged(String what, @Nullable Throwable cause) {
    return new SegueException(
        "the file is damaged: " + what + ". Replace it with a sound copy.", cause);
  }

  public static void require(boolean sound, String otherwise) {
    if (!sound) {
      throw damaged(otherwise);
    }
  }

  /** A size that is safe to allocate. */
  public static int affordable(long bytes, String what) {
    require(bytes >= 0, "a size is negative");
    if (bytes > LARGEST_BUFFER) {
      throw new SegueException(
          what
              + " needs "
              + bytes
              + " bytes, over the limit of "
              + LARGEST_BUFFER
              + " (a quarter of the heap, and at most 1 GiB). Unless the file is damaged, give Java more memory with `-Xmx`.");
    }
    return (int) bytes;
  }
}
