package dev.segue.sinks.file;

import dev.segue.formats.BatchWriter;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.sink.SinkWriter;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stages a task's rows as one file, which it starts at the first row. */
final class SingleFileWriter implements SinkWriter {
  private final Attempt attempt;
  private final StructType schema;
  private final String stagedName;
  private @Nullable BatchWriter file;
  private Map<String, Long> metrics = Map.of();

  SingleFileWriter(Attempt attempt, StructType schema) {
    this.attempt = attempt;
    this.schema = schema;
    stagedName =
        OutputFolder.stagedName(attempt.epoch(), attempt.stem() + attempt.encoder().extension());
  }

  @Override
  public void write(Batch batch) throws IOException {
    if (batch.size() == 0) {
      return;
    }
    if (file == null) {
      file = attempt.open(stagedName, schema);
    }
    file.write(batch);
  }

  @Override
  public Optional<String> finish() throws IOException {
    if (file == null) {
      return Optional.empty();
    }
    file.close();
    metrics = file.metrics();
    file = null;
    return Optional.of(stagedName);
  }

  @Override
  public Map<String, Long> metrics() {
    return metrics;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      Resources.discard(file);
      file = null;
      attempt.delete(stagedName);
    }
  }
}
