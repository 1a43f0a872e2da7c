package dev.segue.connectors.delta.log;

import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.parquet.ParquetFile;
import dev.segue.formats.parquet.ParquetFileEncoder;
import dev.segue.formats.parquet.read.RowGroupScan;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.DataFileStatus;
import io.delta.kernel.utils.FileStatus;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the log's Parquet files. Kernel's own handler takes seconds to start, and
 * publishes a checkpoint that lacks files if the log cannot be read to its end.
 */
record CheckpointFiles(Storage storage, UnaryOperator<FilteredColumnarBatch> selection)
    implements ParquetHandler {
  /** The predicate is only a hint. */
  @Override
  public CloseableIterator<FileReadResult> readParquetFiles(
      CloseableIterator<FileStatus> files, StructType schema, Optional<Predicate> predicate) {
    return Utils.flatten(files.map(file -> read(file.getPath(), schema)));
  }

  @Override
  public void writeParquetFileAtomically(
      String path, CloseableIterator<FilteredColumnarBatch> actions) throws IOException {
    String draft = StoragePaths.child(StoragePaths.parent(path), "." + UUID.randomUUID() + ".tmp");
    try (actions;
        Closeable cleanUp = () -> storage.delete(draft)) {
      FilteredColumnarBatch first = actions.next();
      dev.segue.spi.type.StructType schema = DeltaColumns.ofActions(first.getData().getSchema());
      try (BatchWriter file =
          new ParquetFileEncoder(Compression.SNAPPY).open(storage.create(draft), schema)) {
        file.write(KernelVectors.toBatch(selection.apply(first), schema));
        while (actions.hasNext()) {
          file.write(KernelVectors.toBatch(selection.apply(actions.next()), schema));
        }
      }
      storage.move(draft, path);
    }
  }

  @Override
  public CloseableIterator<DataFileStatus> writeParquetFiles(
      String folder, CloseableIterator<FilteredColumnarBatch> rows, List<Column> statistics) {
    throw new UnsupportedOperationException("Kernel writes no data files here");
  }

  private CloseableIterator<FileReadResult> read(String path, StructType schema) {
    try {
      InputFile file = storage.open(path);
      try {
        return new Batches(file, ParquetFile.read(file, path), schema);
      } catch (IOException | RuntimeException e) {
        Resources.discard(file);
        throw e;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One file's actions, a batch at a time. */
  private static final class Batches implements CloseableIterator<FileReadResult> {
    private final InputFile file;
    private final ParquetFile footer;
    private final StructType schema;
    private final Projection projection;
    private @Nullable RowGroupScan scan;
    private int group = -1;
    private long row;

    Batches(InputFile file, ParquetFile footer, StructType schema) {
      this.file = file;
      this.footer = footer;
      this.schema = schema;
      projection = Projection.all(DeltaColumns.ofActions(schema));
    }

    @Override
    public boolean hasNext() {
      return row < footer.rows();
    }

    @Override
    public FileReadResult next() {
      while (scan == null || row == footer.rowsBefore(group + 1)) {
        scan = footer.scan(file, ++group, projection);
      }
      try {
        Batch batch = scan.next(row + 1, footer.rowsBefore(group + 1) - row, ReadProblems.REFUSED);
        row += batch.size();
        return new FileReadResult(KernelVectors.fromBatch(batch, schema), file.path());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
