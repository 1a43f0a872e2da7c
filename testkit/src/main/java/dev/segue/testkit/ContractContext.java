package dev.segue.testkit;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.ConnectorDefinition;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import dev.segue.storage.Stores;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.time.Clock;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a contract test gives a connector, in place of the engine. */
class ContractContext implements ConnectorContext, Worker, AutoCloseable {
  private final Storage storage = Stores.open(Map.of());
  private final Resources resources = new Resources();
  private final Clock clock;

  ContractContext(Clock clock) {
    this.clock = clock;
  }

  static <O extends Record> O readOptions(ConnectorDefinition<O> definition, Map<String, ?> given) {
    return NodeReader.read(definition.respell(NodeWriter.write(given)), definition.optionsType());
  }

  /** A tree as it comes back from a checkpoint. */
  static @Nullable Node stored(@Nullable Node node) {
    return node == null ? null : NodeJson.parse(NodeJson.compact(node));
  }

  /** A value as a task on another machine gets it. */
  static <T extends Serializable> T shipped(T value, Class<T> type) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
      out.flush();
      return type.cast(
          new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject());
    } catch (ObjectStreamException | ClassNotFoundException e) {
      throw new AssertionError(value.getClass().getName() + " must be serializable: " + e, e);
    }
  }

  static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new AssertionError(otherwise);
    }
  }

  /** Checks one rule, and names it if it fails in any way. */
  static void rule(String name, Rule rule) {
    try {
      rule.check();
    } catch (Exception | AssertionError e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new AssertionError(name + ": " + (e instanceof AssertionError ? e.getMessage() : e), e);
    }
  }

  interface Rule {
    void check() throws Exception;
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public Resources resources() {
    return resources;
  }

  @Override
  public Clock clock() {
    return clock;
  }

  @Override
  public String resolve(String path) {
    return StoragePaths.resolve("", path);
  }

  @Override
  public String display(String path) {
    return path;
  }

  /** No rule depends on a warning. */
  @Override
  public void warn(String message) {}

  @Override
  public void close() throws IOException {
    resources.close();
    storage.close();
  }
}
