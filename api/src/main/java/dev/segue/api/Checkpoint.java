package dev.segue.api;

import static java.util.Objects.requireNonNull;

import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.RunningQuery;
import dev.segue.job.run.StoredQuery;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A query's checkpoint, from {@link Session#checkpoint}. Each call reads the last commit, whether
 * or not the query runs, and changes nothing there. A call that is refused throws an {@link
 * AnalysisException}.
 */
public final class Checkpoint {
  private static final Logger LOG = LoggerFactory.getLogger(Checkpoint.class);

  private final Session session;
  private final StoredQuery query;

  Checkpoint(Session session, StoredQuery query) {
    this.session = session;
    this.query = query;
  }

  /** Where its query stands. */
  public StreamingQueryStatus status() {
    QueryStatus status = AnalysisException.translating(query::status);
    return new StreamingQueryStatus(
        new RunningQuery.Activity(
            Boolean.TRUE.equals(status.alive()) ? "Running" : "Stopped", false, false),
        status,
        false);
  }

  /** The names of its stateful steps. A step that was given none goes by its kind. */
  public List<String> stateNames() {
    return AnalysisException.translating(query::states).stream()
        .map(StoredQuery.State::name)
        .toList();
  }

  /** One step's state as rows, all of them on the heap. */
  public Rows state(String name) {
    return read(name, null);
  }

  /** The rows of one step's state that meet a condition in SQL. */
  public Rows state(String name, String where) {
    return read(name, where);
  }

  /**
   * Copies it into a new folder, with a new identity. A query on the copy must write to other
   * destinations.
   */
  public Checkpoint fork(String folder) {
    AnalysisException.translating(() -> query.fork(folder));
    return session.checkpoint(folder);
  }

  private Rows read(String name, @Nullable String where) {
    return AnalysisException.translating(
        () -> {
          AtomicReference<StructType> schema = new AtomicReference<>();
          List<Batch> rows = new ArrayList<>();
          query.readState(
              name,
              where,
              columns -> {
                schema.set(columns);
                return rows::add;
              },
              LOG::warn);
          return new Rows(session, requireNonNull(schema.get()), rows);
        });
  }
}
