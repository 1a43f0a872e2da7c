package dev.segue.connectors.table;

import dev.segue.formats.parquet.FileChecks;
import dev.segue.spi.error.SegueException;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/**
 * The encoding of deleted positions that Iceberg and Delta share: a magic number, then a portable
 * 64-bit Roaring bitmap.
 */
public final class DeletionVectors {
  private static final int MAGIC = 1681511377;

  /** A length before a stored vector, and a checksum after it. */
  public static final int FRAME_BYTES = 2 * Integer.BYTES;

  private DeletionVectors() {}

  /** Reads the vector that a file holds at an offset. The length includes its frame. */
  public static RoaringBitmap read(Storage storage, String path, long offset, long length)
      throws IOException {
    try (InputFile file = storage.open(path)) {
      FileChecks.require(
          offset >= 0 && length > FRAME_BYTES && offset + length <= file.length(),
          "a deletion vector lies outside it");
      byte[] framed = new byte[FileChecks.affordable(length, "a deletion vector")];
      file.readFully(offset, framed, 0, framed.length);
      int size = framed.length - FRAME_BYTES;
      CRC32 checksum = new CRC32();
      checksum.update(framed, Integer.BYTES, size);
      ByteBuffer frame = ByteBuffer.wrap(framed);
      FileChecks.require(
          frame.getInt(0) == size
              && frame.getInt(Integer.BYTES + size) == (int) checksum.getValue(),
          "a deletion vector does not match its checksum");
      return parse(frame.slice(Integer.BYTES, size));
    } catch (SegueException e) {
      throw e.within(path);
    }
  }

  /** Some positions as a file stores them, with their frame. There is at least one. */
  public static ByteBuffer encode(RoaringBitmap positions) {
    positions.runOptimize();
    int size = 2 * Integer.BYTES + Long.BYTES + positions.serializedSizeInBytes();
    ByteBuffer framed = ByteBuffer.allocate(size + FRAME_BYTES).putInt(0, size);
    ByteBuffer vector = framed.slice(Integer.BYTES, size).order(ByteOrder.LITTLE_ENDIAN);
    // There is one bitmap, for the positions whose upper 32 bits are zero.
    positions.serialize(vector.putInt(MAGIC).putLong(1).putInt(0));
    CRC32 checksum = new CRC32();
    checksum.update(framed.array(), Integer.BYTES, size);
    return framed.putInt(Integer.BYTES + size, (int) checksum.getValue());
  }

  /** Parses a vector without a frame. */
  public static RoaringBitmap parse(ByteBuffer vector) {
    ByteBuffer bytes = vector.slice().order(ByteOrder.LITTLE_ENDIAN);
    RoaringBitmap positions = new RoaringBitmap();
    try {
      FileChecks.require(bytes.getInt() == MAGIC, "a deletion vector has an unknown encoding");
      long bitmaps = bytes.getLong();
      if (bitmaps > 1 || (bitmaps == 1 && bytes.getInt() != 0)) {
        throw new SegueException(
            "a deletion vector names a row beyond the limit of 2^32 in one file.");
      } else if (bitmaps == 1) {
        positions.deserialize(bytes.slice());
      }
    } catch (IOException | BufferUnderflowException | IndexOutOfBoundsException e) {
      throw FileChecks.damaged("a deletion vector cannot be parsed", e);
    }
    return positions;
  }
}
