package dev.segue.sinks.spool;

import com.github.luben.zstd.Zstd;
import dev.segue.spi.error.SegueException;
import dev.segue.storage.InputFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** Bytes as a spool file stores them: a checksum, their length, and then zstd. */
final class Frames {
  private static final int HEADER_BYTES = 2 * Integer.BYTES;
  private static final int FASTEST_LEVEL = 1;

  private Frames() {}

  static byte[] pack(byte[] content) {
    byte[] compressed = Zstd.compress(content, FASTEST_LEVEL);
    ByteBuffer frame = ByteBuffer.allocate(HEADER_BYTES + compressed.length);
    frame.putInt(0).putInt(content.length).put(compressed);
    return frame.putInt(0, checksum(frame.array())).array();
  }

  static byte[] read(InputFile file, long offset, int length) throws IOException {
    if (offset < 0 || length < HEADER_BYTES || offset + length > file.length()) {
      throw damaged(file);
    }
    byte[] frame = new byte[length];
    file.readFully(offset, frame, 0, length);
    if (ByteBuffer.wrap(frame).getInt() != checksum(frame)) {
      throw damaged(file);
    }
    return frame;
  }

  static byte[] unpack(byte[] frame) {
    return Zstd.decompress(
        Arrays.copyOfRange(frame, HEADER_BYTES, frame.length),
        ByteBuffer.wrap(frame).getInt(Integer.BYTES));
  }

  static SegueException damaged(InputFile file) {
    return new SegueException(
            file.path() + " holds rows that wait for `publishEvery`, and is damaged.")
        .withNote("Restore it, or delete it to go on without those rows.");
  }

  private static int checksum(byte[] frame) {
    CRC32C checksum = new CRC32C();
    checksum.update(frame, Integer.BYTES, frame.length - Integer.BYTES);
    return (int) checksum.getValue();
  }
}
