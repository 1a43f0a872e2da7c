package dev.segue.formats.avro;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.segue.spi.error.SegueException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.xerial.snappy.Snappy;

/** How a container's blocks are compressed. */
enum BlockCodec {
  NULL,
  DEFLATE,
  SNAPPY,
  ZSTANDARD,
  BZIP2,
  XZ;

  static final int LARGEST_BLOCK = (int) Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 8);
  private static final int XZ_MEMORY_KIB = 70 << 10;

  static BlockCodec named(String name) {
    for (BlockCodec codec : values()) {
      if (codec.name().equalsIgnoreCase(name)) {
        return codec;
      }
    }
    throw new SegueException(
        "the Avro codec `"
            + name
            + "` is not supported. Rewrite the file with `snappy`, `deflate` or `zstandard`.");
  }

  static void checkSize(long bytes) {
    if (bytes > LARGEST_BLOCK) {
      throw new SegueException(
          "a block passes the limit of "
              + LARGEST_BLOCK
              + " bytes (an eighth of the heap, and at most 1 GiB). Unless the file is damaged, give Java more memory with `-Xmx`.");
    }
  }

  byte[] expand(byte[] stored) {
    InputStream in = new ByteArrayInputStream(stored);
    try {
      return switch (this) {
        case NULL -> stored;
        case DEFLATE -> inflate(in);
        case SNAPPY -> snappy(stored);
        case ZSTANDARD -> drain(new ZstdInputStreamNoFinalizer(in));
        case BZIP2 -> drain(new BZip2CompressorInputStream(in));
        case XZ ->
            drain(
                XZCompressorInputStream.builder()
                    .setInputStream(in)
                    .setMemoryLimitKiB(XZ_MEMORY_KIB)
                    .get());
      };
    } catch (IOException e) {
      throw new AvroInput.MalformedException(
          "a block is not valid " + name().toLowerCase(Locale.ROOT));
    }
  }

  private static byte[] inflate(InputStream in) throws IOException {
    Inflater inflater = new Inflater(true);
    try {
      return drain(new InflaterInputStream(in, inflater, 1 << 14));
    } finally {
      inflater.end();
    }
  }

  private static byte[] snappy(byte[] stored) throws IOException {
    int length = stored.length - Integer.BYTES;
    if (length <= 0 || !Snappy.isValidCompressedBuffer(stored, 0, length)) {
      throw new IOException("invalid block");
    }
    int size = Snappy.uncompressedLength(stored, 0, length);
    checkSize(Integer.toUnsignedLong(size));
    byte[] block = new byte[size];
    Snappy.uncompress(stored, 0, length, block, 0);
    CRC32 checksum = new CRC32();
    checksum.update(block);
    if ((int) checksum.getValue() != ByteBuffer.wrap(stored).getInt(length)) {
      throw new AvroInput.MalformedException("a block does not match its checksum");
    }
    return block;
  }

  private static byte[] drain(InputStream expanding) throws IOException {
    try (expanding) {
      byte[] block = expanding.readNBytes(LARGEST_BLOCK + 1);
      checkSize(block.length);
      return block;
    }
  }
}
