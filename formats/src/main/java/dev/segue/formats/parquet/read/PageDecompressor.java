package dev.segue.formats.parquet.read;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStream;
import dev.segue.formats.parquet.FileChecks;
import dev.segue.spi.error.SegueException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;

/** Expands pages. A codec's library is loaded only when a page needs it. */
final class PageDecompressor {
  private static final int HADOOP_FRAME_HEADER = 2 * Integer.BYTES;

  private PageDecompressor() {}

  /** The most bytes that a codec can make of so many. */
  static long mostBytes(CompressionCodec codec, int stored) {
    return switch (codec) {
      case UNCOMPRESSED -> stored;
      case SNAPPY -> 22L * stored;
      case LZ4, LZ4_RAW -> 255L * stored;
      case GZIP -> 1032L * stored;
      default -> Long.MAX_VALUE;
    };
  }

  /** Expands the source into exactly {@code size} bytes. Both start at the same offset. */
  static void expand(
      CompressionCodec codec, byte[] source, int length, byte[] target, int size, int offset) {
    if (codec == CompressionCodec.LZO) {
      throw new SegueException(
          "LZO compression is not supported. Rewrite the file with Snappy or Zstandard.");
    }
    long produced;
    try {
      produced =
          switch (codec) {
            case SNAPPY ->
                Snappy.uncompressedLength(source, offset, length) == size
                    ? Snappy.uncompress(source, offset, length, target, offset)
                    : -1;
            case ZSTD -> Zstd.decompressByteArray(target, offset, size, source, offset, length);
            case GZIP ->
                drain(
                    new GZIPInputStream(new ByteArrayInputStream(source, offset, length), 1 << 14),
                    target,
                    offset,
                    size);
            case BROTLI ->
                drain(
                    Brotli.open(new ByteArrayInputStream(source, offset, length)),
                    target,
                    offset,
                    size);
            case LZ4 -> hadoopLz4(source, length, target, size, offset);
            default -> lz4(source, offset, length, target, offset, size);
          };
    } catch (IOException | RuntimeException e) {
      throw FileChecks.damaged("a page is not valid " + codec, e);
    }
    FileChecks.require(produced == size, "a page does not expand to its stated size");
  }

  /** Expands a stream, in a codec that a {@link LargePage} can have. */
  static InputStream stream(CompressionCodec codec, InputStream source) throws IOException {
    return switch (codec) {
      case SNAPPY -> new SnappyStream(source);
      case ZSTD -> Zstandard.open(source);
      case GZIP -> new GZIPInputStream(source, 1 << 14);
      case BROTLI -> Brotli.open(source);
      default -> source;
    };
  }

  private static int drain(InputStream expanding, byte[] target, int offset, int size)
      throws IOException {
    try (expanding) {
      int count = expanding.readNBytes(target, offset, size);
      return expanding.read() < 0 ? count : -1;
    }
  }

  /** Hadoop frames its blocks, but some writers put one bare block under the same codec's name. */
  private static int hadoopLz4(byte[] source, int length, byte[] target, int size, int offset) {
    ByteBuffer frames = ByteBuffer.wrap(source, offset, length);
    int produced = 0;
    while (frames.remaining() >= HADOOP_FRAME_HEADER) {
      int frameSize = frames.getInt();
      if (frameSize <= 0 || frameSize > size - produced) {
        break;
      }
      int frameEnd = produced + frameSize;
      while (produced < frameEnd && frames.remaining() >= Integer.BYTES) {
        int block = frames.getInt();
        if (block <= 0 || block > frames.remaining()) {
          return lz4(source, offset, length, target, offset, size);
        }
        produced +=
            lz4(source, frames.position(), block, target, offset + produced, frameEnd - produced);
        frames.position(frames.position() + block);
      }
    }
    return produced == size ? size : lz4(source, offset, length, target, offset, size);
  }

  private static int lz4(
      byte[] source, int start, int length, byte[] target, int offset, int room) {
    return LZ4Factory.safeInstance()
        .safeDecompressor()
        .decompress(source, start, length, target, offset, room);
  }

  /** A class of its own, so that verifying the outer class does not load the library. */
  private static final class Brotli {
    static InputStream open(InputStream source) throws IOException {
      return new BrotliInputStream(source);
    }
  }

  /** A class of its own for the same reason. */
  private static final class Zstandard {
    static InputStream open(InputStream source) throws IOException {
      return new ZstdInputStream(source);
    }
  }
}
