package dev.segue.spi.sink;

import dev.segue.spi.connector.ConnectorDefinition;

/** A kind of sink. */
public interface SinkDefinition<O extends Record> extends ConnectorDefinition<O> {
  /**
   * Makes the sink, or throws if its options, the columns or the output mode do not fit. It touches
   * nothing.
   */
  Sink create(O options, SinkContext context);

  /** Whether it takes change streams. */
  default ChangeSupport changeSupport() {
    return ChangeSupport.NONE;
  }
}
