package dev.segue.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.UnfinishedFileException;
import dev.segue.spi.error.SegueException;
import dev.segue.storage.InputFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The framing of a container file: a header, then blocks of records. The library's own reader is
 * not used, since it allocates whatever a length says and takes a cut-off file for a whole one.
 */
final class Container {
  private static final byte[] MAGIC = {'O', 'b', 'j', 1};
  private static final int MARKER_BYTES = 16;
  private static final int LONGEST_NUMBER = 10;

  private final InputFile file;
  private final Map<String, String> properties = new HashMap<>();
  private final byte[] marker;
  private final long firstBlock;
  private long position;

  /** Some records, and the position of the block after them. */
  record Block(long records, byte[] bytes, long next) {}

  Container(InputFile file) throws IOException {
    this.file = file;
    byte[] start = readBytes(Math.min(MAGIC.length, file.length()));
    if (!Arrays.equals(start, Arrays.copyOf(MAGIC, start.length))) {
      throw new SegueException(
          "this is not an Avro container file. Read it in its own format, or leave it out with a glob in `path`.");
    }
    for (long count = readLong(); count != 0; count = readLong()) {
      if (count < 0) {
        readLong();
      }
      for (long left = Math.abs(count); left > 0; left--) {
        properties.put(readString(), readString());
      }
    }
    marker = readBytes(MARKER_BYTES);
    firstBlock = position;
  }

  String schemaJson() {
    String schema = properties.get("avro.schema");
    if (schema == null) {
      throw new AvroInput.MalformedException("its header has no schema");
    }
    return schema;
  }

  long firstBlock() {
    return firstBlock;
  }

  Block readBlock(long start) throws IOException {
    position = start;
    long records = readLong();
    byte[] stored = readBytes(readLong());
    if (!Arrays.equals(readBytes(MARKER_BYTES), marker)) {
      throw new AvroInput.MalformedException("a block does not end with the file's marker");
    }
    byte[] bytes = BlockCodec.named(properties.getOrDefault("avro.codec", "null")).expand(stored);
    if (records < 0 || records > (long) bytes.length + AvroInput.MOST_EMPTY_ITEMS) {
      throw new AvroInput.MalformedException("a block states an impossible number of records");
    }
    return new Block(records, bytes, position);
  }

  private long readLong() throws IOException {
    byte[] bytes = readBytes(Math.max(1, Math.min(LONGEST_NUMBER, file.length() - position)));
    if (bytes.length < LONGEST_NUMBER
        && IntStream.range(0, bytes.length).allMatch(i -> bytes[i] < 0)) {
      throw endsEarly();
    }
    AvroInput number = new AvroInput();
    number.reset(bytes, 0, bytes.length);
    long value = number.readLong();
    position -= number.remaining();
    return value;
  }

  private String readString() throws IOException {
    return new String(readBytes(readLong()), UTF_8);
  }

  private byte[] readBytes(long count) throws IOException {
    if (count < 0 || count > file.length() - position) {
      throw endsEarly();
    }
    BlockCodec.checkSize(count);
    byte[] bytes = new byte[(int) count];
    file.readFully(position, bytes, 0, bytes.length);
    position += count;
    return bytes;
  }

  private static SegueException endsEarly() {
    return new UnfinishedFileException(
        "the file is damaged: it ends early, so it may be truncated. Replace it with a sound copy.",
        null);
  }
}
