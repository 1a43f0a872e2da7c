package dev.segue.formats.parquet.write;

import com.github.luben.zstd.Zstd;
import dev.segue.formats.Compression;
import dev.segue.formats.parquet.write.StridedSnappy.Stride;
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
 * chosen for speed, so a page is tried now and then, and the next ones get the quickest way that
 * loses little.
 */
final class PageFramer {
  private static final int ZSTD_LEVEL = 3;
  private static final int SMALLEST_WORTH_SNAPPY = 512;
  private static final int PAGES_BETWEEN_TRIALS = 15;

  private final Compression compression;
  private final Scratch scratch;
  private int pagesUntilTrial;
  private SnappyWay way = SnappyWay.LIBRARY;

  private enum SnappyWay {
    /** The page as it is, as one literal. */
    LITERAL,
    STRIDED,
    LIBRARY
  }

  /** Buffers that all the columns of a file share. */
  static final class Scratch {
    private final ByteWriter body = new ByteWriter(0);
    private final ByteWriter compressed = new ByteWriter(0);
    private final StridedSnappy strided = new StridedSnappy();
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
  Page finishPage(PageHeader header, Stride stride) throws IOException {
    ByteWriter body = scratch.body;
    byte[] stored =
        switch (compression) {
          case NONE -> body.toByteArray();
          case GZIP -> gzip(body);
          case ZSTD -> zstd(body);
          case SNAPPY -> snappy(body, stride);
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

  private byte[] snappy(ByteWriter body, Stride stride) throws IOException {
    if (body.size() < SMALLEST_WORTH_SNAPPY) {
      return strided(body, Stride.NONE);
    } else if (pagesUntilTrial-- <= 0) {
      return trial(body, stride);
    }
    return switch (way) {
      case LITERAL -> strided(body, Stride.NONE);
      case STRIDED -> stride.equals(Stride.NONE) ? library(body) : strided(body, stride);
      case LIBRARY -> library(body);
    };
  }

  private byte[] trial(ByteWriter body, Stride stride) throws IOException {
    pagesUntilTrial = PAGES_BETWEEN_TRIALS;
    byte[] stored = library(body);
    if (stored.length > body.size() - body.size() / 8) {
      way = SnappyWay.LITERAL;
    } else if (!stride.equals(Stride.NONE)
        && strided(body, stride).length <= stored.length + stored.length / 16) {
      way = SnappyWay.STRIDED;
    } else {
      way = SnappyWay.LIBRARY;
    }
    return stored;
  }

  private byte[] library(ByteWriter body) throws IOException {
    byte[] target = snappyRoom(body);
    return Arrays.copyOf(target, Snappy.compress(body.array(), 0, body.size(), target, 0));
  }

  /** A page is never empty, since it has levels or dictionary entries. */
  private byte[] strided(ByteWriter body, Stride stride) {
    byte[] target = snappyRoom(body);
    return Arrays.copyOf(
        target, scratch.strided.compress(body.array(), body.size(), stride, target));
  }

  private byte[] snappyRoom(ByteWriter body) {
    return room(StridedSnappy.mostBytes(body.size()));
  }

  private byte[] room(int bytes) {
    return scratch.compressed.reserve(bytes);
  }
}
