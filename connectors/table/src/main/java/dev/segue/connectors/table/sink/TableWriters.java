package dev.segue.connectors.table.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.sinks.spool.Merger;
import dev.segue.sinks.spool.Publication;
import dev.segue.sinks.spool.SpoolLimits;
import dev.segue.sinks.spool.SpoolWriter;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.sink.SinkWriter;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Opens the writers that stage a task's rows: as data files, or as a spool file under {@code
 * publishEvery}. What they abandon is deleted with the rest of the staging.
 */
record TableWriters(Staging staging, TableLayout layout, StructType stream, boolean spools)
    implements SinkWriter.Factory {
  @Override
  public SinkWriter open(Worker worker, long batchId, int task) {
    return spools
        ? new Spooling(this, worker.storage())
        : new DataFiles(this, worker.storage(), batchId);
  }

  private static final class DataFiles implements SinkWriter {
    private final TableWriters writers;
    private final Storage storage;
    private final long batchId;
    private final Merger files;
    private final PartitionedRows rows;

    DataFiles(TableWriters writers, Storage storage, long batchId) {
      this.writers = writers;
      this.storage = storage;
      this.batchId = batchId;
      files =
          new Merger(
              writers.layout().files(),
              name -> storage.create(writers.staging().dataFile(name)),
              batchId,
              SpoolLimits.DEFAULT.fileBytes());
      rows = new PartitionedRows(writers.layout(), files::accept);
    }

    @Override
    public void write(Batch batch) throws IOException {
      rows.write(writers.stream(), batch);
    }

    @Override
    public Optional<String> finish() throws IOException {
      rows.flush();
      Publication written = new Publication(0, batchId, files.finish());
      if (written.files().isEmpty()) {
        return Optional.empty();
      }
      String name = writers.staging().newName(Staging.LIST);
      try (OutputStream list = storage.create(writers.staging().pathOf(name))) {
        list.write(NodeJson.compact(NodeWriter.write(written)).getBytes(UTF_8));
      }
      return Optional.of(name);
    }

    @Override
    public void close() {
      files.close();
    }
  }

  private static final class Spooling implements SinkWriter {
    private final TableWriters writers;
    private final Storage storage;
    private final String name;
    private final PartitionedRows rows;
    private @Nullable SpoolWriter file;

    Spooling(TableWriters writers, Storage storage) {
      this.writers = writers;
      this.storage = storage;
      name = writers.staging().newName(Staging.SPOOL);
      rows =
          new PartitionedRows(
              writers.layout(),
              (partition, schema, batch) -> file().write(partition, schema, batch));
    }

    @Override
    public void write(Batch batch) throws IOException {
      rows.write(writers.stream(), batch);
    }

    @Override
    public Optional<String> finish() throws IOException {
      rows.flush();
      if (file == null) {
        return Optional.empty();
      }
      file.close();
      file = null;
      return Optional.of(name);
    }

    @Override
    public void close() {
      if (file != null) {
        Resources.discard(file);
      }
    }

    private SpoolWriter file() throws IOException {
      if (file == null) {
        file = new SpoolWriter(storage.create(writers.staging().pathOf(name)));
      }
      return file;
    }
  }
}
