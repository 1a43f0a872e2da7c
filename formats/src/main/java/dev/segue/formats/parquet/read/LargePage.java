package dev.segue.formats.parquet.read;

import static java.util.Objects.requireNonNull;

import dev.segue.formats.parquet.FileChecks;
import dev.segue.storage.BulkInputStream;
import dev.segue.storage.InputFile;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a page that is too large to hold, expanded as they are asked for. A failure of the
 * store leaves it as an {@link UncheckedIOException}.
 */
final class LargePage {
  private static final int READ_BYTES = 1 << 18;

  private final InputFile file;
  private final CompressionCodec codec;
  private final long start;
  private final long end;
  private final int size;

  /** How many of its first bytes are levels that are not compressed. */
  private final int levels;

  private @Nullable InputStream expanding;
  private int position;

  LargePage(InputFile file, CompressionCodec codec, long start, PageHeader header, int levels) {
    this.file = file;
    this.codec = codec;
    this.start = start;
    this.levels = levels;
    end = start + header.getCompressed_page_size();
    size =
        codec == CompressionCodec.UNCOMPRESSED
            ? header.getCompressed_page_size()
            : header.getUncompressed_page_size();
  }

  static boolean canExpand(CompressionCodec codec) {
    return switch (codec) {
      case UNCOMPRESSED, SNAPPY, GZIP, ZSTD, BROTLI -> true;
      default -> false;
    };
  }

  int size() {
    return size;
  }

  /** The CRC-32 of its stored bytes. */
  int checksum() throws IOException {
    CheckedInputStream stored = new CheckedInputStream(stored(start, end), new CRC32());
    stored.transferTo(OutputStream.nullOutputStream());
    return (int) stored.getChecksum().getValue();
  }

  /** Gives its next bytes. */
  void fill(byte[] target, int offset, int count) {
    try {
      if (expanding == null) {
        expanding =
            new SequenceInputStream(
                stored(start, start + levels),
                PageDecompressor.stream(codec, stored(start + levels, end)));
      }
      FileChecks.require(
          read(expanding, target, offset, count) == count,
          "a page does not expand to its stated size");
      position += count;
      if (position == size) {
        requireNonNull(expanding).close();
      }
    } catch (IOException e) {
      throw FileChecks.damaged("a page is not valid " + codec, e);
    }
  }

  private int read(InputStream in, byte[] target, int offset, int count) throws IOException {
    try {
      return in.readNBytes(target, offset, count);
    } catch (SnappyStream.FarCopyException e) {
      byte[] stored = stored(start, end).readNBytes(FileChecks.affordable(end - start, "a page"));
      byte[] whole = Arrays.copyOf(stored, FileChecks.affordable(size, "a page"));
      PageDecompressor.expand(codec, stored, stored.length - levels, whole, size - levels, levels);
      expanding = new ByteArrayInputStream(whole, position, size - position);
      return expanding.readNBytes(target, offset, count);
    }
  }

  private InputStream stored(long from, long to) {
    InputStream range =
        new BulkInputStream() {
          private long next = from;

          @Override
          public int read(byte[] target, int offset, int wanted) {
            if (next == to) {
              return -1;
            }
            int count = (int) Math.min(wanted, to - next);
            try {
              file.readFully(next, target, offset, count);
            } catch (IOException e) {
              // A decompressor's own failures mean damage, and this one does not.
              throw new UncheckedIOException(e);
            }
            next += count;
            return count;
          }
        };
    return new BufferedInputStream(range, (int) Math.max(1, Math.min(READ_BYTES, to - from)));
  }
}
