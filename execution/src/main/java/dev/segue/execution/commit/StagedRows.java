package dev.segue.execution.commit;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchCodec;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * A batch's rows as a file of the checkpoint, so that they can be delivered again: each batch's
 * length, checksum and bytes.
 */
final class StagedRows {

  private static final int HEADER_BYTES = 8;

  private StagedRows() {}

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

  static List<Batch> read(Storage storage, String path) throws IOException {
    List<Batch> rows = new ArrayList<>();
    try (InputFile file = storage.open(path);
        DataInputStream in = new DataInputStream(file.streamFrom(0))) {
      for (long left = file.length() - HEADER_BYTES; left >= 0; left -= HEADER_BYTES) {
        int length = in.readInt();
        int expected = in.readInt();
        if (length == 0 && left == 0) {
          return rows;
        }
        byte[] bytes = length > 0 && length <= left ? in.readNBytes(length) : null;
        if (bytes == null || checksum(bytes) != expected) {
          break;
        }
        rows.add(BatchCodec.decode(bytes));
        left -= length;
      }
    }
    throw new SegueException("the checkpoint's file " + path + " is damaged");
  }

  private static int checksum(byte[] bytes) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return (int) checksum.getValue();
  }
}
