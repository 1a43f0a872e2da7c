package dev.segue.storage;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** A bounded stock of aligned buffers outside the heap, which are made as they are needed. */
final class ChunkPool {
  static final int CHUNK_BYTES = 1 << 20;

  /** A multiple of any size of block or page. */
  static final int ALIGNMENT = 1 << 16;

  private final Deque<ByteBuffer> free = new ArrayDeque<>();
  private int unmade;

  ChunkPool(int chunks) {
    unmade = chunks;
  }

  /** An empty chunk, or null if all are in use. */
  synchronized @Nullable ByteBuffer take() {
    if (!free.isEmpty() || unmade == 0) {
      return free.pollFirst();
    }
    unmade--;
    return ByteBuffer.allocateDirect(CHUNK_BYTES + ALIGNMENT)
        .alignedSlice(ALIGNMENT)
        .slice(0, CHUNK_BYTES);
  }

  synchronized void give(ByteBuffer chunk) {
    free.addFirst(chunk.clear());
  }
}
