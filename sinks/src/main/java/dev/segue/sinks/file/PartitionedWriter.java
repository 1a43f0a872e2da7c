package dev.segue.sinks.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.BatchWriter;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.sink.SinkWriter;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stages a task's rows by partition. It gathers a bounded amount of them, and then writes one
 * partition after another, so that one file is open however many values there are, and values that
 * interleave still share files.
 */
final class PartitionedWriter implements SinkWriter {
  static final long BUFFER_BYTES = 32 << 20;

  private final Attempt attempt;
  private final Partitioning partitioning;
  private final long bufferBytes;
  private final PartitionBuffer buffer;
  private final String listName;
  private final Map<String, Long> metrics = new HashMap<>();
  private @Nullable OutputStream list;
  private @Nullable OpenFile open;
  private int files;

  private record OpenFile(Partitioning.Target target, BatchWriter writer) {}

  PartitionedWriter(Attempt attempt, Partitioning partitioning, long bufferBytes) {
    this.attempt = attempt;
    this.partitioning = partitioning;
    this.bufferBytes = bufferBytes;
    buffer = new PartitionBuffer();
    listName = OutputFolder.listName(attempt.epoch(), attempt.stem());
  }

  @Override
  public void write(Batch batch) throws IOException {
    if (batch.size() > 0) {
      buffer.add(batch, partitioning.keysOf(batch));
    }
    if (buffer.estimateBytes() >= bufferBytes) {
      flush();
    }
  }

  @Override
  public Optional<String> finish() throws IOException {
    flush();
    closeFile();
    if (list == null) {
      return Optional.empty();
    }
    list.close();
    list = null;
    return Optional.of(listName);
  }

  @Override
  public Map<String, Long> metrics() {
    return metrics;
  }

  @Override
  public void close() throws IOException {
    if (open != null) {
      Resources.discard(open.writer());
      open = null;
    }
    if (list != null) {
      Resources.discard(list);
      list = null;
      for (int file = 0; file < files; file++) {
        attempt.delete(OutputFolder.listedName(listName, file));
      }
      attempt.delete(listName);
    }
  }

  /** The last file stays open, so that rows in the order of their partitions make one file each. */
  private void flush() throws IOException {
    Map<Partitioning.Target, List<Integer>> storingKeys = new LinkedHashMap<>();
    int storedColumns = partitioning.schema().size() - partitioning.keys().size();
    for (int partition = 0; partition < buffer.partitions(); partition++) {
      Partitioning.Target target = partitioning.targetOf(buffer.firstRowOf(partition), 0);
      if (target.stored().size() == storedColumns) {
        buffer.copy(partition, target.stored(), writerFor(target)::write);
      } else {
        storingKeys.computeIfAbsent(target, unused -> new ArrayList<>()).add(partition);
      }
    }
    for (Map.Entry<Partitioning.Target, List<Integer>> sharing : storingKeys.entrySet()) {
      for (int partition : sharing.getValue()) {
        buffer.copy(partition, sharing.getKey().stored(), writerFor(sharing.getKey())::write);
      }
    }
    buffer.clear();
  }

  private BatchWriter writerFor(Partitioning.Target target) throws IOException {
    if (open != null && open.target().equals(target)) {
      return open.writer();
    }
    closeFile();
    if (list == null) {
      list = attempt.create(listName);
    }
    String name = OutputFolder.numbered(attempt.stem(), files) + attempt.encoder().extension();

    list.write((target.folders() + name + "\n").getBytes(UTF_8));
    open =
        new OpenFile(
            target,
            attempt.open(
                OutputFolder.listedName(listName, files++), partitioning.schemaOf(target)));
    return open.writer();
  }

  private void closeFile() throws IOException {
    if (open != null) {
      open.writer().close();
      open.writer().metrics().forEach((name, count) -> metrics.merge(name, count, Long::sum));
      open = null;
    }
  }
}
