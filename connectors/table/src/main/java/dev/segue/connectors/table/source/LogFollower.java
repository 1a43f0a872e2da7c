package dev.segue.connectors.table.source;

import static java.util.Objects.requireNonNullElse;

import dev.segue.connectors.table.DataFile;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a table's versions, from a position on, into what a source has to do. */
final class LogFollower {
  private final Table table;
  private final TableOptions options;
  private final StructType schema;
  private final Projection projection;
  private final @Nullable String timeColumn;
  private ColumnIds ids;
  private String tableId;
  private Version version;
  private boolean inSnapshot;

  /** Where an earlier run stood in the first files, until they have been listed. */
  private TablePosition.@Nullable Cursor resume;

  LogFollower(Table table, TableOptions options, SourceContext context, TablePosition position) {
    this.table = table;
    this.options = options;
    schema = context.columns().schema();
    projection = context.projection();
    timeColumn = context.timeColumn().orElse(null);
    ids = new ColumnIds(position.columnIds());
    tableId = position.table();
    version = position.version();
    inSnapshot = position.inSnapshot();
    resume = position.cursor();
  }

  /** What follows the last call's result, up to a fixed end, or else to the newest version. */
  List<Pending> follow(@Nullable Version end) throws IOException {
    List<Pending> found = new ArrayList<>();
    Version last = requireNonNullElse(end, table.newest());
    if (!table.had(tableId)) {
      if (end != null && !inSnapshot && version.equals(end)) {
        return found;
      }
      found.add(
          new Pending.Gap(
              "the table `"
                  + table.name()
                  + "` has been replaced by another, so what followed its version "
                  + version.id()
                  + " cannot be found."));
      if (end != null) {
        moveTo(end, false, found);
        return found;
      }
      tableId = table.id();
      ids = new ColumnIds(Map.of());
      ids.bind(schema, table.schema());
      moveTo(last, true, found);
    }
    if (inSnapshot) {
      addSnapshot(found);
    }
    if (!version.equals(last)) {
      addCommits(last, found);
    }
    return found;
  }

  /** The columns that a projection reads. */
  ReadColumns columnsOf(Projection read) throws IOException {
    boolean travels = options.travel() != null && table.find(version.id()).isPresent();
    List<Integer> bounded = new ArrayList<>();
    Stream.of(resume == null ? null : resume.orderBy(), timeColumn)
        .filter(Objects::nonNull)
        .map(schema::find)
        .forEach(bounded::add);
    bounded.addAll(new TreeSet<>(read.used()));
    return new ReadColumns(
        ids.bind(schema, travels ? table.schemaAt(version) : table.schema()), bounded);
  }

  private void addSnapshot(List<Pending> found) throws IOException {
    if (!version.equals(Version.EMPTY)) {
      ReadColumns columns = columnsOf(projection);
      Optional<List<DataFile>> files = table.files(version, columns);
      if (files.isEmpty() || !addFiles(files.get(), columns, found)) {
        found.add(
            new Pending.Gap(
                "version "
                    + version.id()
                    + " of the table `"
                    + table.name()
                    + "` has "
                    + (files.isEmpty() ? "expired" : "changed")
                    + " before it was read to its end."));
      }
    }
    moveTo(version, false, found);
  }

  private void addCommits(Version last, List<Pending> found) throws IOException {
    ReadColumns columns = columnsOf(projection);
    Table.Commits commits = table.commits(version, last, columns);
    Pending.Gap gap =
        new Pending.Gap(
            "the table `"
                + table.name()
                + "` no longer has all commits that followed version "
                + version.id()
                + ". They have expired, or the table was rolled back or replaced.");
    if (!commits.isWhole()) {
      found.add(gap);
    }
    for (Table.Commit commit : commits.list()) {
      if (commit.change() != null && options.onChange() == TableOptions.OnChange.FAIL) {
        found.add(
            new Pending.Change(
                "version "
                    + commit.version().id()
                    + " of the table `"
                    + table.name()
                    + "` deletes or overwrites rows ("
                    + commit.change()
                    + "), which a stream of appends cannot show."));
      } else if (commit.change() == null && !addFiles(commit.appended(), columns, found)) {
        // The commit that was partly read is gone, and this is a later one.
        if (commits.isWhole()) {
          found.add(gap);
        }
        moveTo(version, false, found);
        addFiles(commit.appended(), columns, found);
      }
      moveTo(commit.version(), false, found);
    }
    if (!version.equals(last)) {
      moveTo(last, false, found);
    }
  }

  /**
   * Adds the files that are unread, or returns false if they are not those that an earlier run
   * stood in.
   */
  private boolean addFiles(List<DataFile> listed, ReadColumns columns, List<Pending> found) {
    String orderBy = resume == null ? timeColumn : resume.orderBy();
    List<DataFile> files =
        listed.stream().filter(file -> file.rows() > 0).sorted(columns.order(orderBy)).toList();
    int started = 0;
    if (resume != null) {
      started = resume.files();
      long checksum = 0;
      for (DataFile file : files.subList(0, Math.min(started, files.size()))) {
        checksum = TablePosition.Cursor.checksum(checksum, file);
      }
      if (started > files.size() || checksum != resume.checksum()) {
        return false;
      } else if (resume.rows() < files.get(started - 1).rows()) {
        found.add(new Pending.Read(files.get(started - 1), columns.all(), orderBy, resume.rows()));
      }
    }
    files
        .subList(started, files.size())
        .forEach(file -> found.add(new Pending.Read(file, columns.all(), orderBy, 0)));
    return true;
  }

  private void moveTo(Version next, boolean readsSnapshot, List<Pending> found) {
    version = next;
    inSnapshot = readsSnapshot;
    resume = null;
    found.add(new Pending.Move(tableId, ids.toMap(), next, readsSnapshot));
  }
}
