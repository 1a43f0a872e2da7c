package dev.segue.sinks.file;

import dev.segue.formats.FileEncoder;
import dev.segue.sinks.spool.Spool;
import dev.segue.sinks.spool.SpoolLimits;
import dev.segue.sinks.spool.SpoolingSink;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkWriter;
import dev.segue.storage.FileInfo;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes each batch as files that appear whole, and only after it has committed. */
final class FileSink extends SpoolingSink {
  private final String format;

  private final SpoolLimits limits;
  private final boolean append;
  private final FileEncoder encoder;
  private final Partitioning partitioning;
  private final SinkContext context;
  private final Storage storage;
  private final String path;
  private final String shownPath;

  private record Started(
      FileWriters writers, Publisher publisher, Spool spool, MergedFiles destination)
      implements Staged {
    @Override
    public @Nullable String spoolPath(String name) {
      return OutputFolder.isSpool(name) ? writers.folder().staged(name) : null;
    }

    @Override
    public void show(Commit batch) throws IOException {
      publisher.publish(batch.staged());
    }

    @Override
    public void discardUncommitted() throws IOException {
      publisher.discardUncommitted();
    }
  }

  FileSink(String format, FileSinkOptions options, FileEncoder encoder, SinkContext context) {
    this(format, options, encoder, context, SpoolLimits.DEFAULT);
  }

  FileSink(
      String format,
      FileSinkOptions options,
      FileEncoder encoder,
      SinkContext context,
      SpoolLimits limits) {
    super(options.publishInterval());
    if (context.outputMode() == OutputMode.COMPLETE) {
      throw new SegueException(
              "the `"
                  + format
                  + "` sink only adds files, so it cannot take `outputMode: complete`.")
          .withNote(
              "Use `outputMode: update` to append each new version of a row, or write to `console`.");
    }
    this.format = format;
    this.encoder = encoder;
    this.context = context;
    this.limits = limits;

    append = options.append();
    partitioning = Partitioning.of(context.schema(), options.partitionBy());
    encoder.check(context.schema());
    storage = context.storage();
    path = context.resolve(options.path());
    shownPath = context.display(path);
  }

  @Override
  public String description() {
    return format + " " + shownPath;
  }

  @Override
  public void check(String queryId) throws IOException {
    Optional<FileInfo> found = storage.stat(path);
    if (found.isEmpty()) {
      return;
    } else if (!found.get().isFolder()) {
      throw new SegueException("`" + shownPath + "` is a file. A sink's `path` is a folder.");
    }
    OutputFolder folder = OutputFolder.of(path, queryId);
    refuseLogs(folder);
    if (append || storage.stat(folder.marker()).isPresent()) {
      return;
    }
    Optional<FileInfo> foreign = find(path, file -> !folder.isOwn(file));
    if (foreign.isPresent()) {
      throw new SegueException(
              "`"
                  + shownPath
                  + "` already holds files that this query did not write, such as `"
                  + foreign.get().name()
                  + "`. A new checkpoint would write their rows again.")
          .withNote(
              "Restore their checkpoint, write to another folder, or set `append: true` to add to them.");
    }
  }

  @Override
  public void refuseIfAhead(String queryId, long lastCommitted) throws IOException {
    OutputFolder folder = OutputFolder.of(path, queryId);
    long spooled = spoolOf(folder).lastBatch();
    if (spooled > lastCommitted) {
      // A merged file may hold earlier batches too, so deleting files is no way out.
      throw ahead(spooled, lastCommitted);
    }
    BatchMarker marker = new BatchMarker(storage, folder);
    OptionalLong marked = marker.lastBatch();
    long published = marked.orElse(-1);
    if (marked.isEmpty() && (lastCommitted >= 0 || storage.stat(folder.marker()).isPresent())) {
      published =
          find(
                  path,
                  file -> folder.isOwn(file) && OutputFolder.batchOf(file.name()) > lastCommitted)
              .map(file -> OutputFolder.batchOf(file.name()))
              .orElse(-1L);
    }
    if (published > lastCommitted) {
      throw ahead(published, lastCommitted)
          .withNote(
              "To write those batches again, delete this query's files from `"
                  + OutputFolder.prefixOf(lastCommitted + 1)
                  + "*` on"
                  + (marked.isEmpty()
                      ? "."
                      : ", and `" + context.display(marker.pathOf(published)) + "`."));
    }
  }

  @Override
  protected Staged open(Run run) {
    OutputFolder folder = OutputFolder.of(path, run.queryId());
    Publisher publisher =
        new Publisher(
            storage, folder, run.epoch(), new MistakableFolders(shownPath, context::warn)::report);
    return new Started(
        new FileWriters(folder, run.epoch(), encoder, partitioning, !publishEvery().isZero()),
        publisher,
        spoolOf(folder),
        new MergedFiles(folder, encoder, publisher, context));
  }

  private Spool spoolOf(OutputFolder folder) {
    return new Spool(context, folder.spool(), publishEvery(), limits);
  }

  private SegueException ahead(long batchId, long lastCommitted) {
    return new SegueException(
            "`"
                + shownPath
                + "` is ahead of the checkpoint: it already got batch "
                + batchId
                + ", and the checkpoint would go on with batch "
                + (lastCommitted + 1)
                + ". Rows would be written twice.")
        .withNote(
            "The checkpoint is an old copy. Restore the newest one, or write to another folder.");
  }

  /** The first file that readers would see, and that passes a test. */
  private Optional<FileInfo> find(String below, Predicate<FileInfo> test) throws IOException {
    for (FileInfo child : storage.list(below)) {
      if (child.name().startsWith(".") || child.name().startsWith("_")) {
        continue;
      }
      Optional<FileInfo> found =
          child.isFolder() ? find(child.path(), test) : Optional.of(child).filter(test);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private record FileWriters(
      OutputFolder folder,
      long epoch,
      FileEncoder encoder,
      Partitioning partitioning,
      boolean spools)
      implements SinkWriter.Factory {
    @Override
    public SinkWriter open(Worker worker, long batchId, int task) {
      Attempt attempt =
          new Attempt(worker.storage(), folder, epoch, folder.newStem(batchId, task), encoder);
      if (spools) {
        return new SpoolingWriter(attempt, partitioning);
      }
      return partitioning.keys().isEmpty()
          ? new SingleFileWriter(attempt, partitioning.schema())
          : new PartitionedWriter(attempt, partitioning, PartitionedWriter.BUFFER_BYTES);
    }
  }

  /**
   * Readers that follow a log pass over the files that it does not name, and a clean-up deletes
   * those.
   */
  private void refuseLogs(OutputFolder folder) throws IOException {
    if (storage.stat(folder.published("_spark_metadata")).isPresent()) {
      throw new SegueException(
          "`"
              + shownPath
              + "` has a `_spark_metadata` log, so Spark's readers would not see the files written there. Write to another folder.");
    } else if (storage.stat(folder.published("_delta_log")).isPresent()) {
      throw isTable("a Delta", "delta");
    }
    String metadata = folder.published("metadata");
    if (storage.stat(metadata).filter(FileInfo::isFolder).isPresent()
        && storage.list(metadata).stream()
            .anyMatch(file -> file.name().contains(".metadata.json"))) {
      throw isTable("an Iceberg", "iceberg");
    }
  }

  private SegueException isTable(String kind, String sink) {
    return new SegueException(
            "`"
                + shownPath
                + "` is "
                + kind
                + " table, whose readers would not see plain files written there.")
        .withNote("Write to it with the sink `" + sink + "`, or write to another folder.");
  }
}
