package dev.segue.formats.compression;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.segue.formats.UnfinishedFileException;
import dev.segue.spi.error.SegueException;
import dev.segue.storage.BulkInputStream;
import dev.segue.storage.InputFile;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.MemoryLimitException;
import org.tukaani.xz.XZInputStream;
import org.xerial.snappy.SnappyError;
import org.xerial.snappy.SnappyInputStream;

/**
 * Decompresses a file. Damage is reported by the file's name, and a failure of the store stays what
 * it was.
 */
public final class FileDecompressor extends BulkInputStream {
  private static final int BUFFER_BYTES = 1 << 16;

  /** Twice what the highest preset needs. */
  private static final int MOST_XZ_KIB = 128 << 10;

  private final String name;
  private final Codec codec;
  private final Source source;
  private final boolean mayGrow;
  private @Nullable InputStream decompressed;
  private boolean cutShort;

  public FileDecompressor(InputFile file, String name, Codec codec) {
    this.name = name;
    this.codec = codec;
    this.mayGrow = file.mayGrow();
    this.source = new Source(file.streamFrom(0));
  }

  @Override
  public int read(byte[] target, int offset, int wanted) throws IOException {
    if (cutShort) {
      return -1;
    }
    try {
      if (decompressed == null) {
        decompressed = open();
      }
      return decompressed.read(target, offset, wanted);
    } catch (MemoryLimitException e) {
      throw new SegueException(
          name
              + " needs "
              + (e.getMemoryNeeded() >> 10)
              + " MiB to be decompressed, over the limit of "
              + (MOST_XZ_KIB >> 10)
              + " MiB for xz. Compress it with a smaller dictionary, as `xz -9` does.",
          e);
    } catch (IOException | SnappyError e) {
      if (source.failure != null) {
        throw source.failure;
      }
      cutShort = source.ended;
      if (cutShort && mayGrow) {
        return -1;
      }
      String problem =
          name
              + " is damaged or cut short: its "
              + codec.name().toLowerCase(Locale.ROOT).replace('_', ' ')
              + " data cannot be read"
              + (e.getMessage() == null ? "" : " (" + e.getMessage() + ")")
              + ". Replace the file with a whole copy.";
      throw cutShort ? new UnfinishedFileException(problem, e) : new SegueException(problem, e);
    }
  }

  /** Whether the file ended in the middle of its compressed data. */
  public boolean isCutShort() {
    return cutShort;
  }

  private InputStream open() throws IOException {
    InputStream buffered = new BufferedInputStream(source, BUFFER_BYTES);
    return switch (codec) {
      case GZIP -> new GZIPInputStream(source, BUFFER_BYTES);
      case ZSTD -> new ZstdInputStreamNoFinalizer(source);
      case BZIP2 -> new BZip2CompressorInputStream(buffered, true);
      case XZ -> new XZInputStream(buffered, MOST_XZ_KIB);
      case DEFLATE -> new ZlibMembers(buffered);
      case LZ4 -> new FramedLZ4CompressorInputStream(buffered, true);
      case SNAPPY -> new FramedSnappyCompressorInputStream(buffered);
      case SNAPPY_JAVA -> new SnappyInputStream(buffered);
      case HADOOP_LZ4 -> new HadoopBlocks(buffered, HadoopBlocks::lz4);
      case HADOOP_SNAPPY -> new HadoopBlocks(buffered, HadoopBlocks::snappy);
    };
  }

  @Override
  public void close() throws IOException {
    if (decompressed != null) {
      decompressed.close();
    }
  }

  private static final class Source extends FilterInputStream {
    private @Nullable IOException failure;
    private boolean ended;

    Source(InputStream file) {
      super(file);
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] target, int offset, int wanted) throws IOException {
      try {
        int count = in.read(target, offset, wanted);
        ended = count < 0;
        return count;
      } catch (IOException e) {
        failure = e;
        throw e;
      }
    }

    /** Never zero, since gzip looks for a further member only while something is available. */
    @Override
    public int available() {
      return 1;
    }
  }
}
