package dev.segue.formats.text;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.segue.formats.UnfinishedFileException;
import dev.segue.spi.error.SegueException;
import dev.segue.storage.InputFile;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Decompresses a file, whatever its name. Damage is reported by the file's name, and a failure of
 * the store stays what it was.
 */
final class FileDecompressor extends InputStream {
  private static final int BUFFER_BYTES = 1 << 16;

  private enum Codec {
    GZIP,
    ZSTD,
    BZIP2
  }

  private final String name;
  private final Codec codec;
  private final Source source;
  private final boolean mayGrow;
  private @Nullable InputStream decompressed;
  private boolean cutShort;

  private FileDecompressor(InputFile file, String name, Codec codec) {
    this.name = name;
    this.codec = codec;
    this.mayGrow = file.mayGrow();
    this.source = new Source(file.streamFrom(0));
  }

  /** A decompressor for a file that starts with these bytes, or null if they are not compressed. */
  static @Nullable FileDecompressor of(InputFile file, String name, byte[] head, int length) {
    String magic = magic(head, length);
    if (magic.startsWith("\u001f\u008b")) {
      return new FileDecompressor(file, name, Codec.GZIP);
    }
    if (magic.startsWith("(µ/ý") || magic.startsWith("*M\u0018", 1)) {
      return new FileDecompressor(file, name, Codec.ZSTD);
    }
    boolean bzip2 =
        magic.startsWith("BZh")
            && (magic.startsWith("1AY&SY", 4) || magic.startsWith("\u0017rE8P", 4));
    return bzip2 ? new FileDecompressor(file, name, Codec.BZIP2) : null;
  }

  /** Throws if the bytes start a well-known format that is not text. */
  static void refuseBinary(String name, byte[] head, int length) {
    String magic = magic(head, length);
    if (magic.startsWith("PAR1\u0015")) {
      throw notText(name, "Parquet. Read it with `parquet`");
    }
    if (magic.startsWith("Obj\u0001")) {
      throw notText(name, "Avro. Read it with `avro`");
    }
    if (magic.startsWith("PK\u0003\u0004") || magic.startsWith("ÐÏ\u0011à")) {
      throw notText(name, "a zip archive or a spreadsheet. Unpack it, or save it as CSV");
    }
    if (magic.startsWith("ý7zXZ")
        || magic.startsWith("\u0004\"M\u0018")
        || magic.startsWith("sNaPpY", 4)) {
      throw notText(name, "compressed with xz, LZ4 or Snappy. Use gzip, zstd or bzip2");
    }
  }

  private static SegueException notText(String name, String what) {
    return new SegueException(name + " is not text: it is " + what + ".");
  }

  private static String magic(byte[] head, int length) {
    return new String(head, 0, Math.min(length, 10), StandardCharsets.ISO_8859_1);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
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
    } catch (IOException e) {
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
              + codec.name().toLowerCase(Locale.ROOT)
              + " data cannot be read"
              + (e.getMessage() == null ? "" : " (" + e.getMessage() + ")")
              + ". Replace the file with a whole copy.";
      throw cutShort ? new UnfinishedFileException(problem, e) : new SegueException(problem, e);
    }
  }

  /** Whether the file ended in the middle of its compressed data. */
  boolean isCutShort() {
    return cutShort;
  }

  private InputStream open() throws IOException {
    return switch (codec) {
      case GZIP -> new GZIPInputStream(source, BUFFER_BYTES);
      case ZSTD -> new ZstdInputStreamNoFinalizer(source);
      case BZIP2 ->
          new BZip2CompressorInputStream(new BufferedInputStream(source, BUFFER_BYTES), true);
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
