package dev.segue.sinks.callback;

import dev.segue.spi.sink.ChangeSupport;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkDefinition;

/** The sink that keeps rows in a session, for {@code Session.table}. */
public final class MemorySink implements SinkDefinition<ReceiverSink.Options> {
  @Override
  public String name() {
    return "memory";
  }

  @Override
  public Class<ReceiverSink.Options> optionsType() {
    return ReceiverSink.Options.class;
  }

  @Override
  public Sink create(ReceiverSink.Options options, SinkContext context) {
    return ReceiverSink.of(name(), options, context);
  }

  @Override
  public ChangeSupport changeSupport() {
    return ChangeSupport.EVENTS;
  }
}
