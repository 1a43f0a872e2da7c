package dev.segue.planner.analysis;

import dev.segue.model.connector.ConnectorContext;
import dev.segue.model.connector.Follower;
import dev.segue.model.connector.Source;
import dev.segue.model.connector.SourceColumns;
import dev.segue.model.connector.SourceContext;
import dev.segue.model.connector.SourceDefinition;
import dev.segue.model.connector.Split;
import dev.segue.model.error.Failures;
import dev.segue.model.tree.Node;
import dev.segue.model.tree.NodeReader;
import dev.segue.model.type.StructType;
import java.io.IOException;
import java.util.List;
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

  SourceColumns columns(ConnectorContext context) {
    try {
      return definition.columns(options, context);
    } catch (IOException e) {
      throw Failures.explain(e);
    }
  }

  Set<String> locatingOptions() {
    return definition.locatingOptions(options);
  }

  Set<String> folderKeys(ConnectorContext context) {
    try {
      return definition.folderKeys(options, context);
    } catch (IOException e) {
      throw Failures.explain(e);
    }
  }

  StructType metadataColumns() {
    return definition.metadataColumns(options);
  }

  Optional<List<Split>> snapshot(SourceColumns columns, ConnectorContext context)
      throws IOException {
    return definition.snapshot(options, columns, context);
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
}
