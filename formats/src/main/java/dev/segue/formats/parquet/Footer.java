package dev.segue.formats.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.segue.formats.UnfinishedFileException;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.error.SegueException;
import dev.segue.storage.InputFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.parquet.format.FileMetaData;

/**
 * The description at the end of a file.
 *
 * @param start where it begins, which is where the pages end
 */
public record Footer(FileMetaData metadata, long start) {
  /** {@code PAR1}, which opens and closes a file. */
  public static final int MAGIC = 0x31524150;

  private static final int ENCRYPTED_MAGIC = 0x45524150;
  private static final int TAIL_BYTES = 2 * Integer.BYTES;
  private static final int READ_BYTES = 1 << 20;

  static Footer read(InputFile file) throws IOException {
    long tailStart = file.length() - TAIL_BYTES;
    if (tailStart < Integer.BYTES) {
      throw unrecognised(file);
    }
    byte[] tail = new byte[TAIL_BYTES];
    file.readFully(tailStart, tail, 0, TAIL_BYTES);
    int magic = LittleEndian.readInt(tail, Integer.BYTES);
    if (magic == ENCRYPTED_MAGIC) {
      throw new SegueException(
          "the file is encrypted, and Segue cannot decrypt Parquet. Give it a decrypted copy.");
    }
    if (magic != MAGIC) {
      throw unrecognised(file);
    }
    int length = LittleEndian.readInt(tail, 0);
    FileChecks.require(
        length > 0 && length <= tailStart - Integer.BYTES,
        "its footer's length does not fit in it");
    long start = tailStart - length;
    InputStream in = new BufferedInputStream(file.streamFrom(start), Math.min(length, READ_BYTES));
    return new Footer(Thrift.read(new FileMetaData(), in, length, "its footer"), start);
  }

  private static SegueException unrecognised(InputFile file) throws IOException {
    byte[] head = file.streamFrom(0).readNBytes(Integer.BYTES);
    return "PAR1".startsWith(new String(head, ISO_8859_1))
        ? new UnfinishedFileException(
            "the Parquet file has no footer, so it is truncated. Replace it with a whole copy.",
            null)
        : new SegueException(
            "this is not a Parquet file. Read it in its own format, or leave it out with a glob in `path`.");
  }
}
