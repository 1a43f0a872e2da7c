package dev.segue.execution.commit;

import dev.segue.checkpoint.Damage;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchCodec;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * A batch's rows as a file of the checkpoint, so that they can be delivered again: each batch's
 * length, checksum and bytes. They may not fit the heap, so they are read one batch at a time.
 */
final class StagedRows implements Iterable<Batch>, Closeable {
  private static final int HEADER_BYTES = 2 * Integer.BYTES;

  private final InputFile file;
  private final List<Frame> frames = new ArrayList<>();

  private record Frame(long start, int length, int checksum) {}

  private StagedRows(InputFile file) {
    this.file = file;
  }

  static void write(Storage storage, String path, Iterable<Batch> rows) throws IOException {
    try (DataOutputStream out = new DataOutputStream(storage.create(path))) {
      for (Batch batch : rows) {
        byte[] bytes = BatchCodec.encode(batch.withOrigin(null));
        out.writeInt(bytes.length);
        out.writeInt(checksum(bytes));
        out.write(bytes);
      }
      out.writeLong(0);
    }
  }

  /** Checks the whole file first, so that a sink never gets a part of a damaged one. */
  static StagedRows open(Storage storage, String path) throws IOException {
    StagedRows rows = new StagedRows(storage.open(path));
    try {
      rows.findFrames();
      return rows;
    } catch (IOException | RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  @Override
  public Iterator<Batch> iterator() {
    return frames.stream().map(this::decode).iterator();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void findFrames() throws IOException {
    for (long start = HEADER_BYTES; start <= file.length(); start += HEADER_BYTES) {
      ByteBuffer header = ByteBuffer.wrap(read(start - HEADER_BYTES, HEADER_BYTES));
      Frame frame = new Frame(start, header.getInt(), header.getInt());
      if (frame.length() == 0 && start == file.length()) {
        return;
      } else if (frame.length() <= 0
          || frame.length() > file.length() - start
          || checksum(read(start, frame.length())) != frame.checksum()) {
        throw Damage.damaged(
            file.path(), "the checksum at byte " + (start - HEADER_BYTES) + " does not match");
      }
      frames.add(frame);
      start += frame.length();
    }
    throw Damage.damaged(file.path(), "it is cut short");
  }

  private Batch decode(Frame frame) {
    try {
      return BatchCodec.decode(read(frame.start(), frame.length()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A sink may read its rows on several threads. */
  private synchronized byte[] read(long position, int length) throws IOException {
    byte[] bytes = new byte[length];
    file.readFully(position, bytes, 0, length);
    return bytes;
  }

  private static int checksum(byte[] bytes) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return (int) checksum.getValue();
  }
}
