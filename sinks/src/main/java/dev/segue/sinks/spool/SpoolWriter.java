package dev.segue.sinks.spool;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchCodec;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Writes a task's rows, of any number of partitions, as one spool file: a frame for each batch, a
 * frame with their index, and the length of that. The file records its columns, since a later run
 * with others may merge it.
 */
public final class SpoolWriter implements Closeable {
  private final OutputStream out;
  private final Map<StructType, Integer> schemas = new LinkedHashMap<>();
  private final ByteWriter entries = new ByteWriter(256);
  private int segments;

  /** Starts a file. The writer owns the stream. */
  public SpoolWriter(OutputStream out) {
    this.out = out;
  }

  /** Adds rows. Those of different partitions are never merged into one file. */
  public void write(String partition, StructType schema, Batch batch) throws IOException {
    byte[] frame = Frames.pack(BatchCodec.encode(batch.withOrigin(null)));
    out.write(frame);
    entries.writeString(partition);
    entries.writeVarLong(schemas.computeIfAbsent(schema, unused -> schemas.size()));
    entries.writeVarLong(frame.length);
    segments++;
  }

  @Override
  public void close() throws IOException {
    try (out) {
      ByteWriter index = new ByteWriter(entries.size() + 256);
      index.writeVarLong(schemas.size());
      schemas.keySet().forEach(schema -> index.writeString(schema.toDdl()));
      index.writeVarLong(segments);
      index.write(entries.toByteArray());
      byte[] frame = Frames.pack(index.toByteArray());
      out.write(frame);
      out.write(ByteBuffer.allocate(Integer.BYTES).putInt(frame.length).array());
    }
  }
}
