package dev.segue.planner.context;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.Failures;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.source.Follower;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceChanges;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.source.Split;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source's definition with its options read, so that callers need not know their type. */
public record ConfiguredSource<O extends Record>(SourceDefinition<O> definition, O options) {
  public static <O extends Record> ConfiguredSource<O> of(
      SourceDefinition<O> definition, Node options) {
    return new ConfiguredSource<>(definition, NodeReader.read(options, definition.optionsType()));
  }

  public SourceDefinition.SchemaOrigin schemaOrigin() {
    return definition.schemaOrigin(options);
  }

  public SourceColumns columns(ConnectorContext context) {
    try {
      return definition.columns(options, context);
    } catch (IOException e) {
      throw Failures.explain(e);
    }
  }

  public Set<String> locatingOptions() {
    return definition.locatingOptions(options);
  }

  public Set<String> folderKeys(ConnectorContext context) {
    try {
      return definition.folderKeys(options, context);
    } catch (IOException e) {
      throw Failures.explain(e);
    }
  }

  public Map<String, String> parsingOptions() {
    return definition.parsingOptions(options);
  }

  public Optional<SourceChanges> changes(SourceColumns columns) {
    return definition.changes(options, columns);
  }

  public StructType metadataColumns() {
    return definition.metadataColumns(options);
  }

  public boolean hasSnapshot(ConnectorContext context) {
    return definition.hasSnapshot(options, context);
  }

  /** All that the source holds now, for a static table. */
  public List<Split> snapshot(SourceColumns columns, ConnectorContext context) throws IOException {
    return definition.snapshot(options, columns, context).orElseThrow(this::hasNoEnd);
  }

  /** The error for a source that is used as a static table, and cannot be one. */
  public SegueException hasNoEnd() {
    return new SegueException(
        "`"
            + definition.name()
            + "` cannot be a static table: it has no end. Join with files, or name it under `streams` and give `with: {stream: NAME}`.");
  }

  public boolean readsFiles(ConnectorContext context) {
    return definition.readsFiles(options, context);
  }

  public List<String> folders(ConnectorContext context) {
    return definition.folders(options, context);
  }

  public @Nullable Node check(
      Set<String> unbound, @Nullable Node position, ConnectorContext context) throws IOException {
    return definition.check(options, unbound, position, context);
  }

  public void checkDrained(Set<String> unbound, Node position, ConnectorContext context) {
    definition.checkDrained(options, unbound, position, context);
  }

  public Optional<Follower> follower(Set<String> exported) {
    return definition.follower(options, exported);
  }

  public Source open(SourceContext context) throws IOException {
    return definition.open(options, context);
  }

  public List<String> claims() {
    return definition.claims(options);
  }
}
