package dev.segue.connectors.jdbc.sink;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.jdbc.client.Privileges;
import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.client.SqlDatabase;
import dev.segue.connectors.jdbc.client.TableName;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes each batch in one transaction, together with its {@link CommitMarker}. */
final class JdbcSink implements Sink {
  private final SqlDatabase database;
  private final String table;
  private final WritePlan plan;
  private final SinkContext context;
  private @Nullable Started started;

  private record Started(
      SqlConnection connection,
      TargetTable target,
      TableWriter writer,
      CommitMarker marker,
      long epoch) {}

  JdbcSink(SqlDatabase database, String table, WritePlan plan, SinkContext context) {
    this.database = database;
    this.table = table;
    this.plan = plan;
    this.context = context;
  }

  @Override
  public String description() {
    return "jdbc[" + table + " in " + database + "]";
  }

  /** An empty batch must reach a table that it replaces. */
  @Override
  public Recovery recovery() {
    return context.outputMode() == OutputMode.COMPLETE ? Recovery.REPEAT : Recovery.ASK;
  }

  @Override
  public void check(String queryId) {
    try (SqlConnection connection = database.connect()) {
      TableName name = name(connection);
      if (name.locate(connection).isPresent()) {
        TargetTable.of(connection, name, plan);
      } else {
        Privileges.toCreate(connection, name);
        TargetTable.creation(connection, name, plan);
      }
      new CommitMarker(connection, name, queryId).check();
    }
  }

  @Override
  public void refuseIfAhead(String queryId, long lastCommitted) {
    try (SqlConnection connection = database.connect()) {
      refuseIfAhead(new CommitMarker(connection, name(connection), queryId), lastCommitted);
    }
  }

  @Override
  public boolean start(Run run) {
    Started now = database.connectFor(connection -> start(connection, run));
    started = now;
    InDoubt inDoubt = run.inDoubt();
    return inDoubt != null && now.marker.lastBatch() >= inDoubt.batchId();
  }

  @Override
  public void commit(Commit batch) {
    Started run = requireNonNull(started);
    SqlConnection connection = run.connection;
    connection.begin();
    try {
      if (plan.mode() == WritePlan.Mode.REPLACE) {
        connection.execute("DELETE FROM " + run.target.sql());
      }
      switch (plan.mode()) {
        case APPEND, REPLACE -> run.writer.insert(batch.rows());
        case UPSERT_CHANGES -> run.writer.upsert(batch.rows(), UnaryOperator.identity());
        case UPSERT_ROWS -> run.writer.upsert(batch.rows(), rows -> LastRows.of(rows, plan.key()));
      }
    } catch (SegueException e) {
      throw e.within("to " + table);
    }
    // The marker comes last, so that a run which hangs in mid-batch does not hold its row.
    if (run.marker.advance(run.epoch, batch.batchId())) {
      connection.commit();
    } else {
      connection.rollback();
    }
  }

  @Override
  public void close() {
    if (started != null) {
      started.connection.close();
    }
  }

  private Started start(SqlConnection connection, Run run) {
    TableName name = name(connection);
    CommitMarker marker = new CommitMarker(connection, name, run.queryId());
    InDoubt inDoubt = run.inDoubt();
    // An old copy of the checkpoint must not fence the run that is ahead of it.
    refuseIfAhead(marker, inDoubt == null ? run.lastCommitted() : inDoubt.batchId());
    marker.claim(run.epoch());
    if (name.createIfMissing(connection, () -> TargetTable.creation(connection, name, plan))
        && marker.lastBatch() >= 0) {
      context.warn(
          "the table "
              + table
              + " was gone, and has been created again. It lacks the rows of the batches up to "
              + marker.lastBatch()
              + ".");
    }
    TargetTable target = TargetTable.of(connection, name.locate(connection).orElseThrow(), plan);
    TableWriter writer =
        database.isPostgres()
            ? PostgresWriter.start(connection, target, plan.schema(), run.queryId() + target.sql())
            : new StatementWriter(connection, target);
    return new Started(connection, target, writer, marker, run.epoch());
  }

  private void refuseIfAhead(CommitMarker marker, long lastCommitted) {
    long written = marker.lastBatch();
    if (written > lastCommitted) {
      throw new SegueException(
              table
                  + " has this query's batch "
                  + written
                  + ", but the checkpoint ends at batch "
                  + lastCommitted
                  + ". It may be an old copy, so rows would be written twice.")
          .withNote("Use the latest checkpoint, or a new one with an empty table.");
    }
  }

  private TableName name(SqlConnection connection) {
    return TableName.find(connection, table).orElseGet(() -> TableName.parse(table));
  }
}
