package dev.segue.sinks.spool;

import dev.segue.formats.BatchWriter;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.Closeable;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes rows that come partition by partition as few files, with one open at a time. */
public final class Merger implements SpoolReader.Receiver, Closeable {
  /** Names and encodes the files. */
  public interface Format {
    /** A name that no other attempt has, for the file with an index. */
    String newName(int index);

    /** Starts such a file. The writer owns the stream. */
    BatchWriter open(OutputStream out, StructType schema) throws IOException;
  }

  /** Starts the file with a name. */
  public interface Streams {
    OutputStream create(String name) throws IOException;
  }

  private record OpenFile(
      String partition, StructType schema, CountingStream stream, BatchWriter writer) {}

  private final Format format;
  private final Streams streams;

  private final long fileBytes;
  private final List<Publication.MergedFile> files = new ArrayList<>();
  private final List<Map<String, Long>> metrics = new ArrayList<>();
  private @Nullable OpenFile open;

  public Merger(Format format, Streams streams, long fileBytes) {
    this.format = format;
    this.streams = streams;

    this.fileBytes = fileBytes;
  }

  @Override
  public void accept(String partition, StructType schema, Batch batch) throws IOException {
    if (open == null
        || open.stream().bytes >= fileBytes
        || !open.partition().equals(partition)
        || !open.schema().equals(schema)) {
      closeFile();
      open = startFile(partition, schema);
    }
    open.writer().write(batch);
  }

  /** Makes the last file durable, and returns them all. */
  public List<Publication.MergedFile> finish() throws IOException {
    closeFile();
    return files;
  }

  /** What the writer of each complete file has counted. */
  List<Map<String, Long>> metrics() {
    return metrics;
  }

  @Override
  public void close() {
    if (open != null) {
      Resources.discard(open.writer());
    }
  }

  private OpenFile startFile(String partition, StructType schema) throws IOException {
    String name = format.newName(files.size());
    files.add(new Publication.MergedFile(partition, name));
    CountingStream stream = new CountingStream(streams.create(name));
    try {
      return new OpenFile(partition, schema, stream, format.open(stream, schema));
    } catch (IOException | RuntimeException e) {
      Resources.discard(stream);
      throw e;
    }
  }

  private void closeFile() throws IOException {
    OpenFile closing = open;
    open = null;
    if (closing != null) {
      closing.writer().close();
      metrics.add(Map.copyOf(closing.writer().metrics()));
    }
  }

  private static final class CountingStream extends FilterOutputStream {
    private long bytes;

    CountingStream(OutputStream out) {
      super(out);
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      bytes++;
    }

    @Override
    public void write(byte[] values, int offset, int count) throws IOException {
      out.write(values, offset, count);
      bytes += count;
    }
  }
}
