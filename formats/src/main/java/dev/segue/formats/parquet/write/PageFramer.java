package dev.segue.formats.parquet.write;

import com.github.luben.zstd.Zstd;
import dev.segue.formats.Compression;
import dev.segue.spi.bytes.ByteWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.xerial.snappy.Snappy;

/**
 * Compresses the pages of one column chunk, and gives each its header and checksum. Snappy is
 * chosen for speed, so where it saves little, pages are stored as one Snappy literal instead.
 */
final class PageFramer {
  private static final int ZSTD_LEVEL = 3;
  private static final int SMALLEST_WORTH_SNAPPY = 512;
  private static final int PAGES_BETWEEN_TRIALS = 15;

  /** The tag of a Snappy literal whose length, less one, follows in four bytes. */
  private static final int LONG_LITERAL = 63 << 2;

  private final Compression compression;
  private final Scratch scratch;
  private int pagesUntilTrial;

  /** Buffers that all the columns of a file share. */
  static final class Scratch {
    private final ByteWriter body = new ByteWriter(0);
    private final ByteWriter compressed = new ByteWriter(0);
  }

  /** A finished page, and the size that it would have with its header but without compression. */
  record Page(byte[] header, byte[] body, int uncompressedBytes) {
    long storedBytes() {
      return (long) header.length + body.length;
    }
  }

  PageFramer(Compression compression, Scratch scratch) {
    this.compression = compression;
    this.scratch = scratch;
  }

  CompressionCodec codec() {
    return switch (compression) {
      case NONE -> CompressionCodec.UNCOMPRESSED;
      case GZIP -> CompressionCodec.GZIP;
      case ZSTD -> CompressionCodec.ZSTD;
      case SNAPPY -> CompressionCodec.SNAPPY;
    };
  }

  /** The empty buffer to write the next page into. */
  ByteWriter startPage() {
    scratch.body.resize(0);
    return scratch.body;
  }

  /** Makes the next page try compression, whatever the earlier ones showed. */
  void forgetTrials() {
    pagesUntilTrial = 0;
  }

  /** Completes the header for what was written since {@link #startPage}. */
  Page finishPage(PageHeader header) throws IOException {
    ByteWriter body = scratch.body;
    byte[] stored =
        switch (compression) {
          case NONE -> body.toByteArray();
          case GZIP -> gzip(body);
          case ZSTD -> zstd(body);
          case SNAPPY -> snappy(body);
        };
    CRC32 checksum = new CRC32();
    checksum.update(stored);
    header
        .setUncompressed_page_size(body.size())
        .setCompressed_page_size(stored.length)
        .setCrc((int) checksum.getValue());
    ByteArrayOutputStream encoded = new ByteArrayOutputStream();
    Util.writePageHeader(header, encoded);
    return new Page(encoded.toByteArray(), stored, encoded.size() + body.size());
  }

  private static byte[] gzip(ByteWriter body) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(compressed, 1 << 13)) {
      body.writeTo(out);
    }
    return compressed.toByteArray();
  }

  private byte[] zstd(ByteWriter body) {
    byte[] target = room(Math.toIntExact(Zstd.compressBound(body.size())));
    long length =
        Zstd.compressByteArray(target, 0, target.length, body.array(), 0, body.size(), ZSTD_LEVEL);
    return Arrays.copyOf(target, (int) length);
  }

  private byte[] snappy(ByteWriter body) throws IOException {
    if (body.size() < SMALLEST_WORTH_SNAPPY || pagesUntilTrial-- > 0) {
      return snappyLiteral(body);
    }
    byte[] target = room(Snappy.maxCompressedLength(body.size()));
    int length = Snappy.compress(body.array(), 0, body.size(), target, 0);
    pagesUntilTrial = length > body.size() - body.size() / 8 ? PAGES_BETWEEN_TRIALS : 0;
    return Arrays.copyOf(target, length);
  }

  /** A page is never empty, since it has levels or dictionary entries. */
  private static byte[] snappyLiteral(ByteWriter body) {
    ByteWriter prefix = new ByteWriter(16);
    prefix.writeVarLong(body.size());
    prefix.writeByte(LONG_LITERAL);
    prefix.writeInt(body.size() - 1);
    byte[] stored = Arrays.copyOf(prefix.array(), prefix.size() + body.size());
    System.arraycopy(body.array(), 0, stored, prefix.size(), body.size());
    return stored;
  }

  private byte[] room(int bytes) {
    return scratch.compressed.reserve(bytes);
  }
}
