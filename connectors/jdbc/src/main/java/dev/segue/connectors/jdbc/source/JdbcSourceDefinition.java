package dev.segue.connectors.jdbc.source;

import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.Batch;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code jdbc} source. */
public final class JdbcSourceDefinition implements SourceDefinition<JdbcOptions> {
  @Override
  public String name() {
    return "jdbc";
  }

  @Override
  public Class<JdbcOptions> optionsType() {
    return JdbcOptions.class;
  }

  @Override
  public SchemaOrigin schemaOrigin(JdbcOptions options) {
    return SchemaOrigin.DATA;
  }

  @Override
  public SourceColumns columns(JdbcOptions options, ConnectorContext context) {
    try (SqlConnection connection = options.connection().database().connect()) {
      return options.describe(connection).sourceColumns(options.asText());
    }
  }

  @Override
  public Set<String> locatingOptions(JdbcOptions options) {
    return Set.of("url", "user", "password", "table", "query");
  }

  @Override
  public @Nullable Node check(
      JdbcOptions options, Set<String> unbound, @Nullable Node position, ConnectorContext context) {
    if (unbound.isEmpty()) {
      try (SqlConnection connection = options.connection().database().connect()) {
        Relation relation = options.describe(connection);
        RangeScan.Progress.resume(
            progressAt(position), relation, options.splitKey(connection, relation));
      }
    }
    return position;
  }

  @Override
  public Source open(JdbcOptions options, SourceContext context) {
    return options
        .connection()
        .database()
        .connectFor(connection -> scan(options, connection, context));
  }

  @Override
  public boolean hasSnapshot(JdbcOptions options, ConnectorContext context) {
    return true;
  }

  /** One statement reads a static table, so that it is the table of one moment. */
  @Override
  public Optional<List<Split>> snapshot(
      JdbcOptions options, SourceColumns columns, ConnectorContext context) {
    try (SqlConnection connection = options.connection().database().connect()) {
      TableReader reader =
          options.describe(connection).reader(Projection.all(columns.schema()), null);
      return Optional.of(List.of(new RangeSplit(reader, KeyRange.ALL, Batch.ROWS)));
    }
  }

  private static RangeScan scan(
      JdbcOptions options, SqlConnection connection, SourceContext context) {
    Relation relation = options.describe(connection);
    return new RangeScan(
        connection,
        relation,
        options.splitKey(connection, relation),
        progressAt(context.position()),
        options.maxRowsPerTrigger(),
        context);
  }

  private static RangeScan.@Nullable Progress progressAt(@Nullable Node position) {
    return NodeReader.readNullable(position, RangeScan.Progress.class);
  }
}
