package dev.segue.formats.avro;

import dev.segue.formats.UnfinishedFileException;
import dev.segue.spi.error.SegueException;
import dev.segue.storage.BulkInputStream;
import dev.segue.storage.InputFile;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * A container file, which Avro's library reads. That allocates whatever a length says, and takes a
 * cut-off file for a whole one, so each length is first compared with the file's.
 */
final class Container {
  private static final int LONGEST_BLOCK_START = 20;

  private final InputFile file;
  private final DataFileReader<Object> blocks;
  private final long firstBlock;

  /**
   * Some records, whose bytes last until the next are read, and the position of the block after
   * them.
   */
  record Block(long records, ByteBuffer bytes, long next) {}

  private interface Reading<T> {
    T run() throws IOException;
  }

  Container(InputFile file) throws IOException {
    this.file = file;
    byte[] start = file.streamFrom(0).readNBytes(DataFileConstants.MAGIC.length);
    if (!Arrays.equals(start, Arrays.copyOf(DataFileConstants.MAGIC, start.length))) {
      throw new SegueException(
          "this is not an Avro container file. Read it in its own format, or leave it out with a glob in `path`.");
    }
    blocks = explained(this::readHeader);
    firstBlock = blocks.previousSync();
  }

  Schema schema() {
    return blocks.getSchema();
  }

  String schemaJson() {
    return blocks.getMetaString(DataFileConstants.SCHEMA);
  }

  long firstBlock() {
    return firstBlock;
  }

  Block readBlock(long start) throws IOException {
    ByteArrayInputStream first =
        new ByteArrayInputStream(file.streamFrom(start).readNBytes(LONGEST_BLOCK_START));
    long end = start + first.available();
    return explained(
        () -> {
          BinaryDecoder numbers = DecoderFactory.get().directBinaryDecoder(first, null);
          long records = numbers.readLong();
          long size = numbers.readLong();
          long empty = end - first.available() + DataFileConstants.SYNC_SIZE;
          if (size < 0 || size > file.length() - empty) {
            throw new EOFException();
          }
          blocks.seek(start);
          ByteBuffer bytes = blocks.hasNext() ? blocks.nextBlock() : null;
          if (records < 0
              || (records > 0
                  && (bytes == null
                      || records > (long) bytes.remaining() + AvroInput.MOST_EMPTY_ITEMS))) {
            throw new IOException("a block does not have the records that it states");
          }
          return new Block(records, bytes == null ? ByteBuffer.allocate(0) : bytes, empty + size);
        });
  }

  private DataFileReader<Object> readHeader() throws IOException {
    Input input = new Input(file);
    BinaryDecoder header = DecoderFactory.get().binaryDecoder(input, null);
    header.skipFixed(DataFileConstants.MAGIC.length);
    for (long left = header.readMapStart();
        left > 0;
        left = left > 1 ? left - 1 : header.mapNext()) {
      header.skipString();
      header.skipBytes();
    }
    header.skipFixed(DataFileConstants.SYNC_SIZE);
    input.seek(0);
    return new DataFileReader<>(input, new GenericDatumReader<>());
  }

  /** Tells the storage's failures, which are unchecked here, from the file's faults. */
  private static <T> T explained(Reading<T> reading) throws IOException {
    try {
      return reading.run();
    } catch (StorageFailure e) {
      throw e.getCause();
    } catch (EOFException e) {
      throw new UnfinishedFileException(
          "the file is damaged: it ends early, so it may be truncated. Replace it with a sound copy.",
          null);
    } catch (SegueException e) {
      throw e;
    } catch (IOException | RuntimeException | StackOverflowError e) {
      Throwable root = e;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      String reason =
          String.valueOf(root.getMessage())
              .lines()
              .findFirst()
              .orElse("")
              .replaceFirst("[.!]$", "");
      throw root instanceof AvroRuntimeException
          ? new SegueException("Avro cannot read the file: " + reason + ".", e)
          : new AvroInput.MalformedException(reason);
    }
  }

  private static final class StorageFailure extends UncheckedIOException {
    StorageFailure(IOException cause) {
      super(cause);
    }
  }

  /** A file as the library reads it. Closing it leaves the file open. */
  private static final class Input extends BulkInputStream implements SeekableInput {
    private final InputFile file;
    private long position;

    Input(InputFile file) {
      this.file = file;
    }

    @Override
    public void seek(long to) {
      position = to;
    }

    @Override
    public long tell() {
      return position;
    }

    @Override
    public long length() {
      return file.length();
    }

    @Override
    public int read(byte[] buffer, int offset, int most) {
      try {
        int count = file.streamFrom(position).read(buffer, offset, most);
        position += Math.max(0, count);
        return count;
      } catch (IOException e) {
        throw new StorageFailure(e);
      }
    }
  }
}
