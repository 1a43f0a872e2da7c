package dev.segue.integration.kafka;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.ConnectorDefinition;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.storage.LocalStorage;
import dev.segue.storage.Storage;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** What the engine gives a connector, for tests that drive one by hand. */
class TestConnectorContext implements ConnectorContext {
  final List<String> warnings = new CopyOnWriteArrayList<>();

  /** Reads options as the engine does. */
  static <O extends Record> O options(
      ConnectorDefinition<O> definition, Map<String, Object> given) {
    return NodeReader.read(definition.respell(NodeWriter.write(given)), definition.optionsType());
  }

  @Override
  public Storage storage() {
    return new LocalStorage();
  }

  @Override
  public Clock clock() {
    return Clock.systemUTC();
  }

  @Override
  public String resolve(String path) {
    return path;
  }

  @Override
  public String display(String path) {
    return path;
  }

  @Override
  public void warn(String message) {
    warnings.add(message);
  }
}
