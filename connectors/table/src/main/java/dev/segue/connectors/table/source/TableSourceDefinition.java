package dev.segue.connectors.table.source;

import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.TableColumn;
import dev.segue.connectors.table.TableSchema;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.source.Split;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the table sources have in common. Each adds its name, its options, its folder and its {@link
 * Table}.
 *
 * @param <O> its options
 */
public abstract class TableSourceDefinition<O extends Record> implements SourceDefinition<O> {
  private static final Duration LOCAL_PAUSE = Duration.ofMillis(100);
  private static final Duration REMOTE_PAUSE = Duration.ofSeconds(1);

  protected TableSourceDefinition() {}

  protected abstract TableOptions readingOf(O options);

  /** Takes a first look at the table, or throws with advice if there is none. */
  protected abstract Table connect(O options, ConnectorContext context) throws IOException;

  @Override
  public boolean readsFiles(O options, ConnectorContext context) {
    return true;
  }

  @Override
  public SchemaOrigin schemaOrigin(O options) {
    return readingOf(options).schema() == null ? SchemaOrigin.DATA : SchemaOrigin.OPTIONS;
  }

  @Override
  public Set<String> locatingOptions(O options) {
    return Set.of("path", "catalog", "table", "version", "asOf");
  }

  @Override
  public SourceColumns columns(O options, ConnectorContext context) throws IOException {
    StructType declared = readingOf(options).schema();
    if (declared != null) {
      return SourceColumns.of(declared);
    }
    try (Table table = connect(options, context)) {
      TableSchema schema = readingOf(options).schemaIn(table);
      return new SourceColumns(
          TableColumn.schemaOf(schema.columns()), List.of(), schema.unsupported());
    }
  }

  @Override
  public StructType metadataColumns(O options) {
    return StructType.of(new Field("_file", Primitive.STRING));
  }

  @Override
  public @Nullable Node check(
      O options, Set<String> unbound, @Nullable Node position, ConnectorContext context)
      throws IOException {
    if (!Collections.disjoint(unbound, locatingOptions(options))) {
      return position;
    }
    TableOptions reading = readingOf(options);
    try (Table table = connect(options, context)) {
      TablePosition checked = TablePosition.of(position, table, reading);
      if (position == null && reading.schema() != null) {
        for (String name : missingFrom(reading.schemaIn(table), reading.schema())) {
          context.warn(
              "the table `"
                  + table.name()
                  + "` has no column `"
                  + name
                  + "`, so it is null until the table gains one.");
        }
      }
      return NodeWriter.write(checked);
    }
  }

  @Override
  public Source open(O options, SourceContext context) throws IOException {
    boolean isLocal =
        folders(options, context).stream().anyMatch(folder -> !StoragePaths.isRemote(folder));
    Table table = connect(options, context);
    try {
      return new TableSource(
          table, readingOf(options), context, isLocal ? LOCAL_PAUSE : REMOTE_PAUSE);
    } catch (IOException | RuntimeException e) {
      Resources.discard(table);
      throw e;
    }
  }

  @Override
  public Optional<List<Split>> snapshot(O options, SourceColumns wanted, ConnectorContext context)
      throws IOException {
    TableOptions reading = readingOf(options);
    try (Table table = connect(options, context)) {
      Version version = reading.versionIn(table);
      TableSchema schema = reading.schemaIn(table);
      List<String> missing = missingFrom(schema, wanted.schema());
      if (!missing.isEmpty()) {
        throw new SegueException(
            "the table `"
                + table.name()
                + "` has no column `"
                + missing.get(0)
                + "`. It may have been renamed or dropped.");
      }
      ReadColumns columns =
          new ReadColumns(new ColumnIds(Map.of()).bind(wanted.schema(), schema), List.of());
      List<DataFile> files =
          version.equals(Version.EMPTY)
              ? List.of()
              : table
                  .files(version, columns)
                  .orElseThrow(
                      () ->
                          new SegueException(
                              "version "
                                  + version.id()
                                  + " of the table `"
                                  + table.name()
                                  + "` has expired."));
      return Optional.of(
          SplitBuilder.ofAll(
              context,
              Projection.all(wanted.schema()),
              reading.onGap(),
              columns.all(),
              files.stream().sorted(columns.order(null)).toList()));
    }
  }

  private static List<String> missingFrom(TableSchema table, StructType wanted) {
    StructType known = TableColumn.schemaOf(table.columns());
    return wanted.names().stream()
        .filter(name -> known.find(name) < 0 && !table.unsupported().containsKey(name))
        .toList();
  }
}
