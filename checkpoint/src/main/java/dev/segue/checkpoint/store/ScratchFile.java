package dev.segue.checkpoint.store;

import dev.segue.spi.error.Failures;
import dev.segue.spi.error.SegueException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.BitSet;

/**
 * A temporary file in pages, which all of a process's runs share. It has no name once it is open,
 * so even a kill leaves nothing behind. Safe for several threads.
 */
final class ScratchFile implements Closeable {
  static final int PAGE_BYTES = 1 << 16;

  private final FileChannel channel;
  private final BitSet used = new BitSet();
  private int leastFree;

  ScratchFile() {
    try {
      channel =
          FileChannel.open(
              Files.createTempFile("segue-", ".state"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** An interrupt of any thread that uses it closes it. */
  boolean isOpen() {
    return channel.isOpen();
  }

  synchronized int allocate() {
    int page = used.nextClearBit(leastFree);
    used.set(page);
    leastFree = page + 1;
    return page;
  }

  synchronized void free(int[] pages) {
    for (int page : pages) {
      used.clear(page);
      leastFree = Math.min(leastFree, page);
    }
  }

  /** Fills a page, or the start of it. */
  void write(int page, byte[] bytes, int start, int length) {
    ByteBuffer source = ByteBuffer.wrap(bytes, start, length);
    try {
      while (source.hasRemaining()) {
        channel.write(source, (long) page * PAGE_BYTES + source.position() - start);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Reads from some pages, taken as one sequence of bytes, to the start of an array. */
  void read(int[] pages, long position, byte[] bytes, int length) {
    try {
      for (int done = 0; done < length; ) {
        int offset = (int) ((position + done) % PAGE_BYTES);
        int count =
            channel.read(
                ByteBuffer.wrap(bytes, done, Math.min(length - done, PAGE_BYTES - offset)),
                (long) pages[(int) ((position + done) / PAGE_BYTES)] * PAGE_BYTES + offset);
        if (count < 0) {
          throw new EOFException("the file was cut short");
        }
        done += count;
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private static SegueException failure(IOException cause) {
    return new SegueException(
            "the state does not fit in the heap, and cannot be kept in "
                + System.getProperty("java.io.tmpdir")
                + ": "
                + Failures.explain(cause).detail(),
            cause)
        .withNote(
            "The checkpoint is unharmed. Make room there, or point `-Djava.io.tmpdir` at another disk.")
        .fatal();
  }
}
