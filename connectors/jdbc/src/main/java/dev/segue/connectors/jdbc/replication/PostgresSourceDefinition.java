package dev.segue.connectors.jdbc.replication;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceChanges;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.SourceDefinition;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code postgres} source. One instance of it defines each of its two phases. */
public final class PostgresSourceDefinition implements SourceDefinition<PostgresOptions> {
  private final boolean isSnapshot;
  private final boolean isPreview;

  public PostgresSourceDefinition() {
    this(false, false);
  }

  private PostgresSourceDefinition(boolean isSnapshot, boolean isPreview) {
    this.isPreview = isPreview;
    this.isSnapshot = isSnapshot;
  }

  @Override
  public String name() {
    return "postgres";
  }

  @Override
  public Class<PostgresOptions> optionsType() {
    return PostgresOptions.class;
  }

  @Override
  public List<Phase> phases() {
    return List.of(
        new Phase("snapshot", new PostgresSourceDefinition(true, isPreview)),
        new Phase("changes", new PostgresSourceDefinition(false, isPreview)));
  }

  @Override
  public SchemaOrigin schemaOrigin(PostgresOptions options) {
    return SchemaOrigin.DATA;
  }

  @Override
  public SourceColumns columns(PostgresOptions options, ConnectorContext context) {
    try (SqlConnection connection = options.database().connect()) {
      return new FollowedTable(options, connection).relation().sourceColumns(options.asText());
    }
  }

  @Override
  public Set<String> locatingOptions(PostgresOptions options) {
    return Set.of("url", "user", "password", "table", "publication");
  }

  @Override
  public Optional<SourceChanges> changes(PostgresOptions options, SourceColumns columns) {
    return isSnapshot
        ? Optional.empty()
        : Optional.of(new SourceChanges(columns.key(), Set.of(), true));
  }

  @Override
  public @Nullable Node check(
      PostgresOptions options,
      Set<String> unbound,
      @Nullable Node position,
      ConnectorContext context) {
    LogPosition kept = isSnapshot ? logAfterSnapshot(position) : logAt(position);
    if (!isPreview && unbound.isEmpty() && (isSnapshot || kept != null)) {
      try (SqlConnection connection = options.database().connect()) {
        FollowedTable table = new FollowedTable(options, connection);
        if (kept != null) {
          table.verify(kept);
        } else if (options.slot() != null) {
          table.slot(options.slot()).requireFree();
        }
      }
    }
    return position;
  }

  @Override
  public Source open(PostgresOptions options, SourceContext context) {
    if (isPreview) {
      return options
          .database()
          .connectFor(connection -> new PreviewSource(options, connection, isSnapshot, context));
    } else if (isSnapshot) {
      return options
          .database()
          .connectFor(connection -> new SnapshotSource(options, connection, context));
    }
    LogPosition own = logAt(context.position());
    LogPosition start =
        own != null ? own : requireNonNull(logAfterSnapshot(context.previousPosition()));
    return options
        .database()
        .connectFor(connection -> new ChangeSource(options, connection, start, context));
  }

  @Override
  public SourceDefinition<PostgresOptions> forPreview() {
    return new PostgresSourceDefinition(isSnapshot, true);
  }

  /** The checkpoint calls both phases by one name, so a position's shape tells whose it is. */
  @Override
  public Node forked(Node position) {
    if (position instanceof Node.Entries snapshot && snapshot.get("log") != null) {
      return snapshot.with("log", forked(requireNonNull(snapshot.get("log"))));
    }
    LogPosition log = logAt(position);
    return log == null ? position : NodeWriter.write(log.forked());
  }

  private static @Nullable LogPosition logAt(@Nullable Node position) {
    return NodeReader.readNullable(position, LogPosition.class);
  }

  private static @Nullable LogPosition logAfterSnapshot(@Nullable Node position) {
    SnapshotSource.Position snapshot = SnapshotSource.Position.read(position);
    return snapshot == null ? null : snapshot.log();
  }
}
