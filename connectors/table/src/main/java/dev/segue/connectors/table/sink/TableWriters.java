package dev.segue.connectors.table.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.sinks.spool.Merger;
import dev.segue.sinks.spool.Publication;
import dev.segue.sinks.spool.SpoolLimits;
import dev.segue.sinks.spool.SpoolReader;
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
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens the writers that stage a task's rows: as data files, or as a spool file under {@code
 * publishEvery}. What they abandon is deleted with the rest of the staging.
 *
 * @param key the key's columns in the stream, if it is one of changes
 */
record TableWriters(
    Staging staging,
    TableLayout layout,
    StructType stream,
    @Nullable List<Integer> key,
    boolean spools)
    implements SinkWriter.Factory {
  @Override
  public SinkWriter open(Worker worker, long batchId, int task) {
    Stage stage =
        spools
            ? new SpoolFile(staging, worker.storage())
            : new DataFiles(this, worker.storage(), batchId, task);
    ChangedKeys keys = key == null ? null : new ChangedKeys(stream, key, layout, batchId);
    SpoolReader.Receiver out = keys != null && spools ? keys.stamping(stage) : stage;
    PartitionedRows rows = new PartitionedRows(layout, out);
    return new SinkWriter() {
      @Override
      public void write(Batch batch) throws IOException {
        rows.write(stream, keys == null || batch.size() == 0 ? batch : keys.split(batch, out));
      }

      @Override
      public Optional<String> finish() throws IOException {
        rows.flush();
        return stage.finish();
      }

      @Override
      public void close() {
        stage.close();
      }
    };
  }

  /** Where a task's rows go. */
  private interface Stage extends SpoolReader.Receiver {
    /** Makes them durable, and returns their name if there are any. */
    Optional<String> finish() throws IOException;

    void close();
  }

  private static final class DataFiles implements Stage {
    private final Staging staging;
    private final Storage storage;
    private final long batchId;
    private final Merger rows;
    private final Merger keys;

    DataFiles(TableWriters writers, Storage storage, long batchId, int task) {
      this.storage = storage;
      this.batchId = batchId;
      staging = writers.staging();
      Merger.Format format =
          new DataFileFormat(
              writers.layout().columns(), writers.layout().compression(), batchId, task);
      Merger.Streams streams = name -> storage.createUncached(staging.dataFile(name));
      rows = new Merger(format, streams, SpoolLimits.DEFAULT.fileBytes());
      keys = new Merger(format, streams, SpoolLimits.DEFAULT.fileBytes());
    }

    @Override
    public void accept(String partition, StructType schema, Batch batch) throws IOException {
      (partition.equals(ChangedKeys.PARTITION) ? keys : rows).accept(partition, schema, batch);
    }

    @Override
    public Optional<String> finish() throws IOException {
      Publication written =
          new Publication(
              0, batchId, Stream.concat(rows.finish().stream(), keys.finish().stream()).toList());
      if (written.files().isEmpty()) {
        return Optional.empty();
      }
      String name = staging.newName(Staging.LIST);
      try (OutputStream list = storage.create(staging.pathOf(name))) {
        list.write(NodeJson.compact(NodeWriter.write(written)).getBytes(UTF_8));
      }
      return Optional.of(name);
    }

    @Override
    public void close() {
      rows.close();
      keys.close();
    }
  }

  private static final class SpoolFile implements Stage {
    private final Staging staging;
    private final Storage storage;
    private final String name;
    private @Nullable SpoolWriter file;

    SpoolFile(Staging staging, Storage storage) {
      this.staging = staging;
      this.storage = storage;
      name = staging.newName(Staging.SPOOL);
    }

    @Override
    public void accept(String partition, StructType schema, Batch batch) throws IOException {
      if (file == null) {
        file = new SpoolWriter(storage.create(staging.pathOf(name)));
      }
      file.write(partition, schema, batch);
    }

    @Override
    public Optional<String> finish() throws IOException {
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
  }
}
