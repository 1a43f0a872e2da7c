package dev.segue.execution.local;

import static java.util.Objects.requireNonNullElse;

import dev.segue.execution.task.BlockId;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchCodec;
import dev.segue.storage.FileOutput;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds blocks in memory up to a budget, and beyond it in a temporary file. Safe for several
 * threads.
 */
public final class BlockStore implements Closeable {
  private final long budgetBytes;
  private final Map<Integer, Map<BlockId, List<Supplier<Batch>>>> stages = new HashMap<>();
  private final Map<Integer, Long> bytesByStage = new HashMap<>();
  private long heldBytes;
  private @Nullable FileChannel spill;

  public BlockStore(long budgetBytes) {
    this.budgetBytes = budgetBytes;
  }

  public void write(BlockId block, Batch batch) throws IOException {
    long bytes = batch.estimateBytes();
    synchronized (this) {
      Supplier<Batch> stored = () -> batch;
      if (heldBytes + bytes > budgetBytes) {
        stored = spill(batch);
      } else {
        heldBytes += bytes;
        bytesByStage.merge(block.stage(), bytes, Long::sum);
      }
      stages
          .computeIfAbsent(block.stage(), unused -> new HashMap<>())
          .computeIfAbsent(block, unused -> new ArrayList<>())
          .add(stored);
    }
  }

  public synchronized Iterable<Batch> read(BlockId block) {
    List<Supplier<Batch>> batches =
        stages.getOrDefault(block.stage(), Map.of()).getOrDefault(block, List.of());
    return () -> batches.stream().map(Supplier::get).iterator();
  }

  synchronized void release(int stage) {
    stages.remove(stage);
    heldBytes -= requireNonNullElse(bytesByStage.remove(stage), 0L);
    if (stages.isEmpty()) {
      close();
    }
  }

  @Override
  public synchronized void close() {
    stages.clear();
    if (spill != null) {
      Resources.discard(spill);
      spill = null;
    }
  }

  private Supplier<Batch> spill(Batch batch) throws IOException {
    if (spill == null) {
      spill =
          FileChannel.open(
              Files.createTempFile("segue-", ".spill"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    FileChannel file = spill;
    long start = file.position();
    new FileOutput(Path.of(System.getProperty("java.io.tmpdir")), file)
        .write(BatchCodec.encode(batch));
    int length = (int) (file.position() - start);
    return () -> {
      ByteBuffer bytes = ByteBuffer.allocate(length);
      try {
        while (bytes.hasRemaining()) {
          if (file.read(bytes, start + bytes.position()) < 0) {
            throw new EOFException("a temporary file was cut short");
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return BatchCodec.decode(bytes.array());
    };
  }
}
