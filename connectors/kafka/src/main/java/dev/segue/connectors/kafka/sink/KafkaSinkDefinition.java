package dev.segue.connectors.kafka.sink;

import dev.segue.connectors.kafka.client.SparkSpellings;
import dev.segue.spi.connector.OptionKeys;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.sink.ChangeSupport;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkDefinition;

/** The {@code kafka} sink. */
public final class KafkaSinkDefinition implements SinkDefinition<KafkaSinkOptions> {
  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public Class<KafkaSinkOptions> optionsType() {
    return KafkaSinkOptions.class;
  }

  @Override
  public Node respell(Node options) {
    if (!(options instanceof Node.Entries given)) {
      return options;
    }
    Node.Entries own = SparkSpellings.connection(OptionKeys.rename(given, "topic", "topic"));
    boolean spelledAsInSpark =
        given.get("bootstrapServers") == null && own.get("bootstrapServers") != null;
    return spelledAsInSpark && own.get("format") == null
        ? own.with("format", Node.verbatim("spark", given.location()))
        : own;
  }

  @Override
  public Sink create(KafkaSinkOptions options, SinkContext context) {
    if (context.outputMode() == OutputMode.COMPLETE) {
      throw new SegueException(
              "a Kafka sink cannot take `outputMode: complete`, since a topic cannot be replaced.")
          .withNote("Use `outputMode: update`, which appends each new version of a row.");
    }
    TopicWriter writer = new TopicWriter(options, new RecordEncoder(options, context), context);
    return options.guarantee() == KafkaSinkOptions.Guarantee.EXACTLY_ONCE
        ? new ExactlyOnceSink(options, writer, context)
        : new AtLeastOnceSink(writer);
  }

  @Override
  public ChangeSupport changeSupport() {
    return ChangeSupport.EVENTS;
  }
}
