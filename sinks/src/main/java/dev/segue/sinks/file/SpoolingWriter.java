package dev.segue.sinks.file;

import dev.segue.sinks.spool.SpoolWriter;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.sink.SinkWriter;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stages a task's rows as one spool file, which waits for {@code publishEvery} once it is
 * committed.
 */
final class SpoolingWriter implements SinkWriter {
  private final Attempt attempt;
  private final Partitioning partitioning;
  private final PartitionBuffer buffer;
  private final String stagedName;
  private @Nullable SpoolWriter file;

  SpoolingWriter(Attempt attempt, Partitioning partitioning) {
    this.attempt = attempt;
    this.partitioning = partitioning;
    buffer = new PartitionBuffer();
    stagedName = OutputFolder.spoolName(attempt.epoch(), attempt.stem());
  }

  @Override
  public void write(Batch batch) throws IOException {
    if (batch.size() == 0) {
      return;
    }
    if (partitioning.keys().isEmpty()) {
      file().write("", partitioning.schema(), batch);
      return;
    }
    buffer.add(batch, partitioning.keysOf(batch));
    if (buffer.estimateBytes() >= PartitionedWriter.BUFFER_BYTES) {
      flush();
    }
  }

  @Override
  public Optional<String> finish() throws IOException {
    flush();
    if (file == null) {
      return Optional.empty();
    }
    file.close();
    file = null;
    return Optional.of(stagedName);
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      Resources.discard(file);
      file = null;
      attempt.delete(stagedName);
    }
  }

  private void flush() throws IOException {
    for (int partition = 0; partition < buffer.partitions(); partition++) {
      Partitioning.Target target = partitioning.targetOf(buffer.firstRowOf(partition), 0);
      StructType schema = partitioning.schemaOf(target);
      buffer.copy(
          partition, target.stored(), batch -> file().write(target.folders(), schema, batch));
    }
    buffer.clear();
  }

  private SpoolWriter file() throws IOException {
    if (file == null) {
      file = new SpoolWriter(attempt.create(stagedName));
    }
    return file;
  }
}
