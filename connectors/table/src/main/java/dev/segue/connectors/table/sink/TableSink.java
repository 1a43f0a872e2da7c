package dev.segue.connectors.table.sink;

import static java.util.Objects.requireNonNullElse;

import dev.segue.formats.Compression;
import dev.segue.formats.parquet.ParquetFileEncoder;
import dev.segue.sinks.spool.Spool;
import dev.segue.sinks.spool.SpoolLimits;
import dev.segue.sinks.spool.SpoolingSink;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.SinkContext;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes each batch one commit of a table, or under {@code publishEvery} many batches. The table
 * notes the query's last batch, so none is added twice.
 */
public final class TableSink extends SpoolingSink {
  private final TableTarget target;

  private final SinkContext context;
  private @Nullable OutputTable table;

  private record Started(TableWriters writers, Appender destination, Spool spool)
      implements Staged {
    @Override
    public @Nullable String spoolPath(String name) {
      return name.endsWith(Staging.SPOOL) ? writers.staging().pathOf(name) : null;
    }

    @Override
    public void show(Commit batch) throws IOException {
      destination.appendListed(batch.batchId(), batch.staged());
    }

    @Override
    public void discardUncommitted() throws IOException {
      writers.staging().clear(destination.storage());
    }
  }

  /** Touches nothing. Without {@code publishEvery}, each batch is committed at once. */
  public TableSink(TableTarget target, @Nullable Duration publishEvery, SinkContext context) {
    super(requireNonNullElse(publishEvery, Duration.ZERO));
    if (context.outputMode() == OutputMode.COMPLETE) {
      throw new SegueException(
          "a table cannot take `outputMode: complete`. Use `outputMode: update`.");
    }
    new ParquetFileEncoder(Compression.NONE).check(context.schema());
    this.target = target;

    this.context = context;
  }

  @Override
  public String description() {
    return target.description();
  }

  @Override
  public void check(String queryId) throws IOException {
    find().ifPresent(found -> new RowFitter(found.layout().columns()).check(context.schema()));
  }

  @Override
  public void refuseIfAhead(String queryId, long lastCommitted) throws IOException {
    OutputTable found = find().orElse(null);
    long last =
        found == null
            ? -1
            : Math.max(
                found.lastBatch(queryId), spoolOf(Staging.of(found, queryId, 0)).lastBatch());
    if (last > lastCommitted) {
      throw new SegueException(
              "`"
                  + description()
                  + "` is ahead of the checkpoint: it already got batch "
                  + last
                  + ", and the checkpoint would go on with batch "
                  + (lastCommitted + 1)
                  + ".")
          .withNote(
              "The checkpoint is an old copy. Restore the newest one, or write to another table.");
    }
  }

  @Override
  protected Staged open(Run run) throws IOException {
    Optional<OutputTable> found = find();
    OutputTable open = found.isPresent() ? found.get() : target.create();
    table = open;
    check(run.queryId());
    Staging staging = Staging.of(open, run.queryId(), run.epoch());
    return new Started(
        new TableWriters(
            staging,
            open.layout(),
            context.schema(),
            context.changeKey().orElse(null),
            !publishEvery().isZero()),
        new Appender(open, run.queryId(), staging, context.storage()),
        spoolOf(staging));
  }

  @Override
  public void close() throws IOException {
    if (table != null) {
      table.close();
    }
  }

  private Optional<OutputTable> find() throws IOException {
    if (table == null) {
      table = target.find().orElse(null);
    }
    return Optional.ofNullable(table);
  }

  private Spool spoolOf(Staging staging) {
    return new Spool(context, staging.spoolFolder(), publishEvery(), SpoolLimits.DEFAULT);
  }
}
