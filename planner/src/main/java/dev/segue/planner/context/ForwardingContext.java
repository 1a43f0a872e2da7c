package dev.segue.planner.context;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.storage.Storage;
import java.time.Clock;

/** The base of the contexts that add something to a {@link ConnectorContext}. */
public abstract class ForwardingContext implements ConnectorContext {
  private final ConnectorContext base;

  protected ForwardingContext(ConnectorContext base) {
    this.base = base;
  }

  @Override
  public final Storage storage() {
    return base.storage();
  }

  @Override
  public final Clock clock() {
    return base.clock();
  }

  @Override
  public final String resolve(String path) {
    return base.resolve(path);
  }

  @Override
  public final String display(String path) {
    return base.display(path);
  }

  @Override
  public final void warn(String message) {
    base.warn(message);
  }
}
