package dev.segue.sinks.callback;

import dev.segue.spi.sink.ChangeSupport;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkDefinition;

/** The sink behind {@code foreachBatch}. */
public final class ForeachBatchSink implements SinkDefinition<ReceiverSink.Options> {
  @Override
  public String name() {
    return "foreachBatch";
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
