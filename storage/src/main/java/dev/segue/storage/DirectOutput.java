package dev.segue.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Writes most of a large file past the page cache, which spares the kernel finding pages for it and
 * copying into them.
 *
 * <p>Such writes must be aligned, so they are of whole chunks. The file's start and end go through
 * the cache, as does a stretch for which the pool has no chunk. The two ways never share a page,
 * nor run at the same time.
 */
final class DirectOutput extends OutputStream {
  private final Path file;
  private final FileChannel channel;
  private final OutputStream cached;
  private final ChunkPool pool;

  private @Nullable ChunkSender sender;
  private @Nullable ByteBuffer chunk;
  private long position;
  private long stretchEnd = ChunkPool.ALIGNMENT;

  /** Closing it writes what is left, and leaves the channel open. */
  DirectOutput(Path file, FileChannel channel, ChunkPool pool) {
    this.file = file;
    this.channel = channel;
    this.pool = pool;
    cached = new FileOutput(file, channel);
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    for (int done = 0; done < count; ) {
      if (position == stretchEnd) {
        beginStretch();
      }
      int length = (int) Math.min(count - done, stretchEnd - position);
      if (chunk == null) {
        cached.write(bytes, offset + done, length);
      } else {
        chunk.put(bytes, offset + done, length);
      }
      done += length;
      position += length;
    }
  }

  @Override
  public void close() throws IOException {
    byte[] end;
    try (ChunkSender open = sender) {
      end = takeEnd();
    }
    channel.position(position - end.length);
    cached.write(end);
  }

  private void beginStretch() throws IOException {
    if (chunk != null) {
      if (sender == null) {
        sender = new ChunkSender(file, pool);
      }
      ByteBuffer full = chunk.flip();
      chunk = null;
      sender.send(full, position - full.limit());
    }
    chunk = pool.take();
    if (chunk == null && sender != null) {
      sender.await();
      channel.position(position);
      chunk = pool.take();
    }
    stretchEnd += ChunkPool.CHUNK_BYTES;
  }

  /** Gives up the last chunk, and returns what of it must still go through the cache. */
  private byte[] takeEnd() throws IOException {
    ByteBuffer last = chunk;
    chunk = null;
    if (last == null) {
      return new byte[0];
    }
    int length = last.position();
    byte[] end = new byte[sender == null ? length : length % ChunkPool.ALIGNMENT];
    last.get(length - end.length, end);
    if (sender == null) {
      pool.give(last);
    } else {
      sender.send(last.limit(length - end.length).rewind(), position - length);
    }
    return end;
  }
}
