package dev.segue.connectors.iceberg.write;

import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.DataFileReader;
import dev.segue.connectors.table.TableColumn;
import dev.segue.connectors.table.sink.DataFileFormat;
import dev.segue.connectors.table.sink.Staging;
import dev.segue.sinks.spool.Merger;
import dev.segue.sinks.spool.Publication;
import dev.segue.sinks.spool.SpoolLimits;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.sink.SinkTasks;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stages the live rows of some data files as few files. */
record CompactionTask(List<Input> inputs, DataFileFormat format, Staging staging)
    implements SinkTasks.Task<CompactionTask.Result> {
  /** A file, with what its rows inherit from it if the table keeps that. */
  record Input(DataFile file, @Nullable RowLineage lineage) implements Serializable {}

  /** The names of the staged files. */
  record Result(List<String> names) implements Serializable {}

  @Override
  public Result run(Worker worker) throws IOException {
    StructType schema = TableColumn.schemaOf(format.columns());
    DataFileReader reader =
        new DataFileReader(format.columns(), Projection.all(schema).withPositions());
    try (Merger merger =
        new Merger(
            format,
            name -> worker.storage().createUncached(staging.dataFile(name)),
            SpoolLimits.DEFAULT.fileBytes())) {
      for (Input input : inputs) {
        RowLineage lineage = input.lineage();
        reader.read(
            worker,
            DataFileReader.Range.whole(input.file()),
            rows -> merger.accept("", schema, lineage == null ? rows : lineage.fill(rows)));
      }
      return new Result(merger.finish().stream().map(Publication.MergedFile::name).toList());
    }
  }
}
