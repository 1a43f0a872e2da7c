package dev.segue.formats.compression;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import org.xerial.snappy.Snappy;

/**
 * Reads the framing of Hadoop's Snappy and LZ4 codecs, for which only Hadoop has a reader: each
 * block is its length, and then chunks that each start with their compressed length.
 */
final class HadoopBlocks extends InputStream {
  /** Hadoop's chunks are of 256 KiB, unless its buffer was made larger. */
  private static final int LARGEST_CHUNK = 64 << 20;

  private static final String OVER_LIMIT = "passes the limit of " + (LARGEST_CHUNK >> 20) + " MiB";

  /** Decompresses one chunk. */
  @FunctionalInterface
  interface Chunks {
    /** Gives at most {@code most} bytes, or throws. */
    byte[] decompress(byte[] chunk, int most) throws IOException;
  }

  private final PushbackInputStream source;
  private final Chunks chunks;
  private InputStream chunk = InputStream.nullInputStream();
  private int leftInBlock;

  HadoopBlocks(InputStream source, Chunks chunks) {
    this.source = new PushbackInputStream(source);
    this.chunks = chunks;
  }

  static byte[] snappy(byte[] chunk, int most) throws IOException {
    if (!Snappy.isValidCompressedBuffer(chunk) || Snappy.uncompressedLength(chunk) > most) {
      throw new IOException(invalid(most));
    }
    return Snappy.uncompress(chunk);
  }

  static byte[] lz4(byte[] chunk, int most) throws IOException {
    try {
      return LZ4Factory.safeInstance().safeDecompressor().decompress(chunk, most);
    } catch (LZ4Exception e) {
      throw new IOException(invalid(most), e);
    }
  }

  private static String invalid(int most) {
    return "a chunk is not valid" + (most == LARGEST_CHUNK ? ", or " + OVER_LIMIT : "");
  }

  @Override
  public int read() throws IOException {
    return fill() ? chunk.read() : -1;
  }

  @Override
  public int read(byte[] target, int offset, int wanted) throws IOException {
    return fill() ? chunk.read(target, offset, wanted) : -1;
  }

  private boolean fill() throws IOException {
    while (chunk.available() == 0) {
      if (leftInBlock > 0) {
        int length = readLength();
        byte[] compressed = source.readNBytes(Math.min(length, LARGEST_CHUNK));
        if (compressed.length < Math.min(length, LARGEST_CHUNK)) {
          throw new EOFException("a chunk ends early");
        } else if (length > LARGEST_CHUNK) {
          throw new IOException("a chunk " + OVER_LIMIT);
        }
        byte[] plain = chunks.decompress(compressed, Math.min(leftInBlock, LARGEST_CHUNK));
        leftInBlock -= plain.length;
        chunk = new ByteArrayInputStream(plain);
      } else {
        int next = source.read();
        if (next < 0) {
          return false;
        }
        source.unread(next);
        leftInBlock = readLength();
      }
    }
    return true;
  }

  private int readLength() throws IOException {
    int length = new DataInputStream(source).readInt();
    if (length < 0) {
      throw new IOException("a length is negative");
    }
    return length;
  }
}
