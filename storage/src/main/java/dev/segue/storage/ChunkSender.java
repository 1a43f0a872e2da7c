package dev.segue.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Writes a file's chunks in order. Each waits for the disk, so a thread of its own does that. */
final class ChunkSender implements Closeable {
  /** Elsewhere, as on a network, direct writes may be slow or need another alignment. */
  private static final Set<String> DIRECT_FILE_SYSTEMS = Set.of("ext4", "xfs");

  private final Path file;
  private final ChunkPool pool;
  private final FileChannel channel;

  /** The thread ends while a file is idle, since a sink may hold many open. */
  private final ExecutorService thread =
      new ThreadPoolExecutor(
          0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), ChunkSender::newThread);

  private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);
  private volatile @Nullable IOException failure;

  ChunkSender(Path file, ChunkPool pool) throws IOException {
    this.file = file;
    this.pool = pool;
    channel = open(file);
  }

  /** Starts to write what remains of a chunk, which then goes back to the pool. */
  void send(ByteBuffer chunk, long position) throws IOException {
    last = CompletableFuture.runAsync(() -> write(chunk, position), thread);
    requireNoFailure();
  }

  /** Waits for all that was sent, through any interrupt. */
  void await() throws IOException {
    last.join();
    requireNoFailure();
  }

  @Override
  public void close() throws IOException {
    thread.shutdown();
    try (channel) {
      await();
    }
  }

  private void write(ByteBuffer chunk, long position) {
    try {
      while (failure == null && chunk.hasRemaining()) {
        channel.write(chunk, position + chunk.position());
      }
    } catch (IOException | RuntimeException e) {
      failure = e instanceof IOException cause ? cause : new IOException(e);
    } finally {
      pool.give(chunk);
    }
  }

  private void requireNoFailure() throws IOException {
    IOException cause = failure;
    if (cause != null) {
      throw FileOutput.naming(file, cause);
    }
  }

  private static FileChannel open(Path file) throws IOException {
    try {
      if (DIRECT_FILE_SYSTEMS.contains(Files.getFileStore(file).type())) {
        // The JDK supports this option, but the compiler warns of any direct use.
        Object direct =
            Class.forName("com.sun.nio.file.ExtendedOpenOption").getField("DIRECT").get(null);
        return FileChannel.open(file, StandardOpenOption.WRITE, (OpenOption) direct);
      }
    } catch (IOException | ReflectiveOperationException e) {
      // Some mount options rule direct writes out.
    }
    return FileChannel.open(file, StandardOpenOption.WRITE);
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "segue-disk");
    thread.setDaemon(true);
    return thread;
  }
}
