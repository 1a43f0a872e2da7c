package dev.segue.formats.text;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;

/** Writes a file of one row a line, compressed or not. */
public final class TextWriter implements BatchWriter {
  private static final int BUFFER_BYTES = 1 << 16;

  /** Spells one row. */
  @FunctionalInterface
  public interface RowEncoder {
    /** Writes a row, without a line break. */
    void write(Batch batch, int row, ByteWriter out);
  }

  private final OutputStream out;
  private final RowEncoder encoder;
  private final ByteWriter buffer = new ByteWriter(1 << 10);

  /** Starts a file with a header, which may be empty. The writer owns the stream. */
  public TextWriter(OutputStream file, Compression compression, byte[] header, RowEncoder encoder)
      throws IOException {
    this.out =
        switch (compression) {
          case NONE -> file;
          case GZIP -> new GZIPOutputStream(file, BUFFER_BYTES);
          case ZSTD -> new ZstdOutputStreamNoFinalizer(file).setChecksum(true);
          case SNAPPY -> throw unsupported();
        };
    this.encoder = encoder;
    buffer.write(header);
  }

  /** What a compression adds to a file's name. Throws for one that text files do not have. */
  public static String suffix(Compression compression) {
    return switch (compression) {
      case NONE -> "";
      case GZIP -> ".gz";
      case ZSTD -> ".zst";
      case SNAPPY -> throw unsupported();
    };
  }

  private static SegueException unsupported() {
    return new SegueException(
        "`compression: snappy` is for Parquet only. For JSON and CSV use `none`, `gzip` or `zstd`.");
  }

  @Override
  public void write(Batch batch) throws IOException {
    for (int row = 0; row < batch.size(); row++) {
      encoder.write(batch, row, buffer);
      buffer.writeByte('\n');
      if (buffer.size() >= BUFFER_BYTES) {
        drain();
      }
    }
  }

  private void drain() throws IOException {
    if (buffer.size() > 0) {
      buffer.writeTo(out);
      buffer.resize(0);
    }
  }

  @Override
  public void close() throws IOException {
    try (out) {
      drain();
    }
  }
}
