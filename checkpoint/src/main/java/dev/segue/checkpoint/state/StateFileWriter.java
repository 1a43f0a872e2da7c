package dev.segue.checkpoint.state;

import dev.segue.checkpoint.store.EntryConsumer;
import dev.segue.checkpoint.store.EntryReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Streams a state file. No file is made unless it gets an entry, and closing it unfinished deletes
 * the file.
 */
final class StateFileWriter implements EntryConsumer, Closeable {
  private static final int CHUNK_BYTES = 1 << 16;

  private final Storage storage;
  private final String folder;
  private final String name;
  private final ByteWriter frame = new ByteWriter(256);
  private final ByteWriter index = new ByteWriter(64);
  private @Nullable OutputStream out;
  private long bytes = StateFormat.HEADER_BYTES;
  private long groupStart = StateFormat.HEADER_BYTES;
  private int firstGroup = Integer.MAX_VALUE;
  private int endGroup;
  private long previousExpiry;
  private long latestExpiry = Long.MIN_VALUE;

  StateFileWriter(Storage storage, String folder, long epoch, StateFormat.Kind kind) {
    this.storage = storage;
    this.folder = folder;
    name = StateFormat.newName(epoch, kind);
    frame.resize(StateFormat.FRAME_HEADER_BYTES);
  }

  @Override
  public void accept(byte[] entry, int keyStart, int keyLength, int valueLength, long expiry)
      throws IOException {
    EntryReader.write(frame, entry, keyStart, keyLength, valueLength, expiry - previousExpiry);
    previousExpiry = expiry;
    latestExpiry = Math.max(latestExpiry, expiry);
    if (frame.size() >= CHUNK_BYTES) {
      writeFrame();
    }
  }

  /** Says which group the entries since the last call belong to. Groups must rise. */
  void endGroup(int group) throws IOException {
    if (frame.size() > StateFormat.FRAME_HEADER_BYTES) {
      writeFrame();
    }
    if (bytes > groupStart) {
      index.writeVarLong(group);
      index.writeVarLong(bytes - groupStart);
      groupStart = bytes;
      firstGroup = Math.min(firstGroup, group);
      endGroup = group + 1;
    }
  }

  /** Makes the file durable. Null if it got no entry. */
  @Nullable StateFile finish() throws IOException {
    OutputStream started = out;
    if (started == null) {
      return null;
    }
    frame.write(index.array(), 0, index.size());
    byte[] trailer = new byte[Integer.BYTES];
    LittleEndian.writeInt(trailer, 0, frame.size());
    writeFrame();
    started.write(trailer);
    started.close();
    out = null;
    return new StateFile(name, firstGroup, endGroup, bytes + trailer.length, latestExpiry);
  }

  @Override
  public void close() throws IOException {
    OutputStream unfinished = out;
    out = null;
    if (unfinished != null) {
      try {
        unfinished.close();
      } finally {
        storage.delete(StoragePaths.child(folder, name));
      }
    }
  }

  private void writeFrame() throws IOException {
    if (out == null) {
      out = storage.createUncached(StoragePaths.child(folder, name));
      ByteWriter header = new ByteWriter(StateFormat.HEADER_BYTES);
      header.writeInt(StateFormat.MAGIC);
      header.writeInt(StateFormat.VERSION);
      header.writeTo(out);
    }
    int length = frame.size() - StateFormat.FRAME_HEADER_BYTES;
    LittleEndian.writeInt(frame.array(), 0, length);
    LittleEndian.writeInt(
        frame.array(),
        Integer.BYTES,
        StateFormat.checksum(frame.array(), StateFormat.FRAME_HEADER_BYTES, length));
    frame.writeTo(out);
    bytes += frame.size();
    frame.resize(StateFormat.FRAME_HEADER_BYTES);
    previousExpiry = 0;
  }
}
