package dev.segue.sinks.callback;

import dev.segue.api.internal.BatchReceiver;
import dev.segue.api.internal.UserCode;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Property;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.type.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Hands each batch to a Java object. After a crash the batch in doubt comes again, with the same id
 * and rows.
 */
record ReceiverSink(String description, BatchReceiver receiver, StructType schema, OutputMode mode)
    implements Sink {
  /** A sink's options. The Java API attaches the receiver; a job file cannot. */
  public record Options(
      @Property("The Java object that takes the rows.") @Nullable BatchReceiver receiver) {}

  static Sink of(String name, Options options, SinkContext context) {
    if (options.receiver() == null) {
      throw new SegueException(
          "the `"
              + name
              + "` sink is for Java programs, through `writeStream()`. A job file can use `console`.");
    }
    return new ReceiverSink(name, options.receiver(), context.schema(), context.outputMode());
  }

  @Override
  public boolean isEphemeral() {
    return true;
  }

  @Override
  public boolean start(Run run) {
    receiver.start(run.queryId(), schema, mode);
    return false;
  }

  @Override
  public void commit(Commit batch) {
    UserCode.run(
        description + ": in batch " + batch.batchId() + " the function",
        () -> receiver.receive(batch.batchId(), schema, batch.rows()));
  }
}
