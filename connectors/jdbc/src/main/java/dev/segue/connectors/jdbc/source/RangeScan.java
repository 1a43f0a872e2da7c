package dev.segue.connectors.jdbc.source;

import static java.util.Objects.requireNonNullElse;

import dev.segue.connectors.jdbc.client.SqlColumn;
import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.EventTime;
import dev.segue.spi.source.Hold;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Goes through a relation in the order of a key, some ranges in each batch. The database finds each
 * range's end by counting rows, so the ranges are even whatever the key's type, and the last key is
 * all that must be kept.
 */
public final class RangeScan implements Source {
  private static final int SPLITS_PER_BATCH = 8;
  private static final long MOST_SPLIT_ROWS = 1 << 16;

  /**
   * Nothing tells how wide compressed values are, so the first batch is small, and measures them.
   */
  private static final long FIRST_BATCH_ROWS = 1 << 14;

  private final SqlConnection connection;
  private final Relation relation;
  private final List<SqlColumn> key;
  private final long mostRows;
  private final SourceContext context;
  private final long expectedRows;
  private Progress progress;
  private List<String> plannedEnd = List.of();

  /**
   * How far a scan has come.
   *
   * @param order what is read, and by which columns
   * @param after the key that the last batch ended at; empty before the first and after the last
   * @param rowBytes the mean size of the last batch's rows
   */
  public record Progress(String order, List<String> after, boolean done, long rows, long rowBytes) {
    /** What a checkpoint kept, if that is of this scan, or else its start. */
    static Progress resume(@Nullable Progress kept, Relation relation, List<SqlColumn> key) {
      String order =
          (relation.table() == null
                  ? "the query "
                      + Integer.toHexString(relation.from().replaceAll("\\s+", " ").hashCode())
                  : relation.label())
              + " by "
              + key.stream().map(SqlColumn::name).toList();
      if (kept == null || (kept.after.isEmpty() && !kept.done)) {
        return new Progress(order, List.of(), false, 0, 0);
      }
      if (!kept.order.equals(order)) {
        throw new SegueException(
                "the checkpoint has read " + kept.order + ", but the job now reads " + order + ".")
            .withNote("Change it back, or use a new checkpoint.");
      }
      return kept;
    }
  }

  /** With no key, the relation is read as one split. */
  public RangeScan(
      SqlConnection connection,
      Relation relation,
      List<SqlColumn> key,
      @Nullable Progress kept,
      @Nullable Long maxRowsPerTrigger,
      SourceContext context) {
    this.connection = connection;
    this.relation = relation;
    this.key = key;
    this.context = context;
    mostRows = requireNonNullElse(maxRowsPerTrigger, Long.MAX_VALUE);
    progress = Progress.resume(kept, relation, key);
    expectedRows =
        relation.table() != null && connection.database().isPostgres()
            ? Long.parseLong(
                connection.text(
                    "SELECT reltuples::bigint FROM pg_class WHERE oid = ?::regclass",
                    relation.from()))
            : 0;
  }

  public Progress progress() {
    return progress;
  }

  @Override
  public void refresh() {}

  @Override
  public Node position() {
    return NodeWriter.write(progress);
  }

  @Override
  public Backlog backlog() {
    return new Backlog(
        progress.done ? 0 : Math.max(1, expectedRows - progress.rows),
        progress.rows,
        "records",
        mostRows <= engineRows());
  }

  /** The order of keys says nothing of event times, so the watermark waits for the last row. */
  @Override
  public Hold hold(EventTime time) {
    return progress.done ? Hold.NONE : new Hold.NotBefore(Long.MIN_VALUE, relation.label());
  }

  @Override
  public Node describeOffset() {
    return NodeWriter.write(Map.of("rows", progress.rows));
  }

  /**
   * The next batch's splits. In PostgreSQL, the connection holds their snapshot until {@link
   * #advance}.
   */
  @Override
  public List<Split> plan() {
    long batchRows = Math.min(mostRows, engineRows());
    long splits =
        batchRows <= Batch.ROWS ? 1 : Math.max(SPLITS_PER_BATCH, batchRows / MOST_SPLIT_ROWS);
    long splitRows = batchRows / splits;
    List<KeyRange> ranges = new ArrayList<>();
    plannedEnd = progress.after;
    if (!key.isEmpty()
        && plannedEnd.isEmpty()
        && !relation.primaryKey().contains(key.get(0).name())) {
      ranges.add(new KeyRange(key, List.of(), List.of(), true));
    }
    do {
      List<String> after = plannedEnd;
      plannedEnd =
          key.isEmpty()
              ? List.of()
              : KeyRange.boundAfter(connection, relation.from(), key, after, splitRows);
      ranges.add(new KeyRange(key, after, plannedEnd, false));
    } while (--splits > 0 && !plannedEnd.isEmpty());
    String snapshot = null;
    if (connection.database().isPostgres()) {
      SharedSnapshot.begin(connection);
      snapshot = SharedSnapshot.export(connection);
    }
    TableReader reader = relation.reader(context.projection(), snapshot);
    return ranges.stream()
        .<Split>map(range -> new RangeSplit(reader, range, key.isEmpty() ? batchRows : splitRows))
        .toList();
  }

  @Override
  public void advance(List<Node> results) {
    connection.rollback();
    relation.requireUnchanged(connection);
    long rows = 0;
    long bytes = 0;
    for (Node result : results) {
      RowBuffer.Totals totals = NodeReader.read(result, RowBuffer.Totals.class);
      rows += totals.rows();
      bytes += totals.bytes();
    }
    progress =
        new Progress(
            progress.order,
            plannedEnd,
            plannedEnd.isEmpty(),
            progress.rows + rows,
            1 + bytes / Math.max(1, rows));
  }

  @Override
  public void close() {
    connection.close();
  }

  private long engineRows() {
    long fitting =
        progress.rowBytes == 0 ? FIRST_BATCH_ROWS : context.targetBytes() / progress.rowBytes;
    return Math.max(1, Math.min(context.targetRows(), fitting));
  }
}
