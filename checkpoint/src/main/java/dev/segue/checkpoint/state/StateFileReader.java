package dev.segue.checkpoint.state;

import dev.segue.checkpoint.Damage;
import dev.segue.checkpoint.store.EntryConsumer;
import dev.segue.checkpoint.store.EntryReader;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** Reads a state file one group at a time, and checks every byte that it uses. */
final class StateFileReader implements Closeable {
  /**
   * A file this small is read in one call, since a call to a remote store costs more than its
   * bytes.
   */
  private static final int SMALL_FILE_BYTES = 1 << 16;

  private final InputFile file;
  private final long[] groupStarts;
  private final long[] groupBytes;
  private final ByteWriter buffer = new ByteWriter(256);
  private byte @Nullable [] whole;

  private StateFileReader(InputFile file, int endGroup) {
    this.file = file;
    groupStarts = new long[endGroup];
    groupBytes = new long[endGroup];
  }

  static StateFileReader open(Storage storage, String folder, StateFile listed) throws IOException {
    String path = StoragePaths.child(folder, listed.name());
    try {
      StateFileReader reader = new StateFileReader(storage.open(path), listed.endGroup());
      try {
        requireLength(path, reader.file.length(), listed);
        reader.readIndex();
        return reader;
      } catch (IOException | RuntimeException e) {
        reader.close();
        throw e;
      }
    } catch (NoSuchFileException e) {
      throw Damage.missing(path);
    }
  }

  static void requireLength(String path, long length, StateFile listed) {
    if (length != listed.bytes()) {
      throw Damage.damaged(
          path, "it has " + length + " bytes, and was written with " + listed.bytes());
    }
  }

  long bytesOf(int group) {
    return groupBytes[group];
  }

  void read(int group, EntryConsumer consumer) throws IOException {
    EntryReader entries = new EntryReader();
    long position = groupStarts[group];
    long end = position + groupBytes[group];
    while (position < end) {
      ByteReader chunk = readFrame(position, end);
      position += StateFormat.FRAME_HEADER_BYTES + chunk.remaining();
      entries.open(chunk.array(), chunk.position(), chunk.remaining());
      while (entries.next()) {
        entries.passTo(consumer);
      }
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void readIndex() throws IOException {
    if (file.length() <= SMALL_FILE_BYTES) {
      whole = new byte[(int) file.length()];
      file.readFully(0, whole, 0, whole.length);
    }
    ByteReader header = readBytes(0, StateFormat.HEADER_BYTES);
    if (header.readInt() != StateFormat.MAGIC) {
      throw Damage.damaged(file.path(), "it does not begin as a state file does");
    }
    int version = header.readInt();
    if (version != StateFormat.VERSION) {
      throw Damage.unknownFormat(file.path(), Integer.toString(version), StateFormat.VERSION);
    }
    long indexEnd = file.length() - Integer.BYTES;
    ByteReader index = readFrame(indexEnd - readBytes(indexEnd, Integer.BYTES).readInt(), indexEnd);
    long position = StateFormat.HEADER_BYTES;
    while (index.hasMore()) {
      int group = index.readVarInt();
      groupStarts[group] = position;
      groupBytes[group] = index.readVarLong();
      position += groupBytes[group];
    }
  }

  private ByteReader readFrame(long position, long limit) throws IOException {
    long room = limit - position - StateFormat.FRAME_HEADER_BYTES;
    if (position < StateFormat.HEADER_BYTES || room <= 0) {
      throw Damage.damaged(file.path(), "its index cannot be found");
    }
    ByteReader header = readBytes(position, StateFormat.FRAME_HEADER_BYTES);
    int length = header.readInt();
    int checksum = header.readInt();
    if (length > 0 && length <= room) {
      ByteReader content = readBytes(position + StateFormat.FRAME_HEADER_BYTES, length);
      if (StateFormat.checksum(content.array(), content.position(), length) == checksum) {
        return content;
      }
    }
    throw Damage.damaged(file.path(), "the checksum at byte " + position + " does not match");
  }

  private ByteReader readBytes(long position, int length) throws IOException {
    if (whole != null) {
      return new ByteReader(whole, (int) position, length);
    }
    file.readFully(position, buffer.reserve(length), 0, length);
    return new ByteReader(buffer.array(), 0, length);
  }
}
