package dev.segue.connectors.table.sink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.formats.Compression;
import dev.segue.formats.parquet.ParquetFileEncoder;
import dev.segue.sinks.spool.Spool;
import dev.segue.sinks.spool.SpoolLimits;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkWriter;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes each batch one commit of a table, or under {@code publishEvery} many batches. The table
 * notes the query's last batch, so none is added twice.
 */
public final class TableSink implements Sink {
  /** Each commit costs a table's readers some metadata. */
  private static final Duration LEAST_INTERVAL = Duration.ofSeconds(10);

  private static final Duration LEAST_SPOOLING_INTERVAL = Duration.ofSeconds(1);

  private final TableTarget target;
  private final Duration publishEvery;
  private final SinkContext context;
  private @Nullable OutputTable table;
  private @Nullable Started started;

  /** A commit that fails half way leaves committed files in staging, for the next start to move. */
  private boolean isCommitting;

  private record Started(TableWriters writers, Appender appender, Spool spool) {}

  /** Touches nothing. Without {@code publishEvery}, each batch is committed at once. */
  public TableSink(TableTarget target, @Nullable Duration publishEvery, SinkContext context) {
    if (context.outputMode() == OutputMode.COMPLETE) {
      throw new SegueException(
          "a table cannot take `outputMode: complete`. Use `outputMode: update`.");
    }
    new ParquetFileEncoder(Compression.NONE).check(context.schema());
    this.target = target;
    this.publishEvery = requireNonNullElse(publishEvery, Duration.ZERO);
    this.context = context;
  }

  @Override
  public String description() {
    return target.description();
  }

  @Override
  public Duration preferredInterval() {
    return publishEvery.isZero()
        ? LEAST_INTERVAL
        : Collections.min(List.of(publishEvery, LEAST_SPOOLING_INTERVAL));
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
  public boolean start(Run run) throws IOException {
    OutputTable open = find().isPresent() ? requireNonNull(table) : target.create();
    table = open;
    check(run.queryId());
    Staging staging = Staging.of(open, run.queryId(), run.epoch());
    Appender appender = new Appender(open, run.queryId(), staging, context.storage());
    // An earlier run may have left rows waiting, whether or not this one has `publishEvery`.
    Spool spool = spoolOf(staging);
    spool.recover(run.lastCommitted(), appender);
    started =
        new Started(
            new TableWriters(
                staging,
                open.layout(),
                context.schema(),
                context.changeKey().orElse(null),
                !publishEvery.isZero()),
            appender,
            spool);
    return false;
  }

  @Override
  public Optional<SinkWriter.Factory> writers() {
    return Optional.ofNullable(started).map(Started::writers);
  }

  /** A batch in doubt was staged by an earlier run, so its names tell whether it waits. */
  @Override
  public void commit(Commit batch) throws IOException {
    Started run = started();
    isCommitting = true;
    if (batch.staged().stream().anyMatch(name -> name.endsWith(Staging.SPOOL))) {
      run.spool()
          .add(
              batch.batchId(),
              batch.staged().stream().map(run.writers().staging()::pathOf).toList());
    } else {
      // Rows that still wait came first.
      publish();
      run.appender().appendListed(batch.batchId(), batch.staged());
    }
    isCommitting = false;
  }

  @Override
  public Optional<Instant> publishesAt() {
    return Optional.ofNullable(started).flatMap(run -> run.spool().dueAt());
  }

  @Override
  public void publish() throws IOException {
    if (publishesAt().isPresent()) {
      started().spool().publish(started().appender());
    }
  }

  @Override
  public void discardUncommitted() throws IOException {
    if (started != null && !isCommitting) {
      started.writers().staging().clear(context.storage());
    }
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

  private Started started() {
    return requireNonNull(started, "the sink has not started");
  }

  private Spool spoolOf(Staging staging) {
    return new Spool(context, staging.spoolFolder(), publishEvery, SpoolLimits.DEFAULT);
  }
}
