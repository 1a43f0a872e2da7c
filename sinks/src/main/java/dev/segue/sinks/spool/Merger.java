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
import org.jspecify.annotations.Nullable;

/** Writes rows that come partition by partition as few files, with one open at a time. */
final class Merger implements SpoolReader.Receiver, Closeable {
  /** Starts the file with a name. */
  interface Streams {
    OutputStream create(String name) throws IOException;
  }

  private record OpenFile(
      String partition, StructType schema, CountingStream stream, BatchWriter writer) {}

  private final Spool.Destination destination;
  private final Streams streams;
  private final long lastBatch;
  private final long fileBytes;
  private final List<Publication.MergedFile> files = new ArrayList<>();
  private @Nullable OpenFile open;

  Merger(Spool.Destination destination, Streams streams, long lastBatch, long fileBytes) {
    this.destination = destination;
    this.streams = streams;
    this.lastBatch = lastBatch;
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
  List<Publication.MergedFile> finish() throws IOException {
    closeFile();
    return files;
  }

  @Override
  public void close() {
    if (open != null) {
      Resources.discard(open.writer());
    }
  }

  private OpenFile startFile(String partition, StructType schema) throws IOException {
    String name = destination.newName(lastBatch, files.size());
    files.add(new Publication.MergedFile(partition, name));
    CountingStream stream = new CountingStream(streams.create(name));
    try {
      return new OpenFile(partition, schema, stream, destination.open(stream, schema));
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
      destination.count(closing.writer().metrics());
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
