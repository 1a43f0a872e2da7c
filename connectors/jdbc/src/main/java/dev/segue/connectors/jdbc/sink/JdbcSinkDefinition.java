package dev.segue.connectors.jdbc.sink;

import dev.segue.spi.connector.OptionKeys;
import dev.segue.spi.option.Node;
import dev.segue.spi.sink.ChangeSupport;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkDefinition;

/** The {@code jdbc} sink. */
public final class JdbcSinkDefinition implements SinkDefinition<JdbcSinkOptions> {
  @Override
  public String name() {
    return "jdbc";
  }

  @Override
  public Class<JdbcSinkOptions> optionsType() {
    return JdbcSinkOptions.class;
  }

  /** The URL finds the driver, so Spark's {@code driver} is not needed. */
  @Override
  public Node respell(Node options) {
    return options instanceof Node.Entries given
        ? OptionKeys.rename(given, "dbtable", "table").without("driver")
        : options;
  }

  @Override
  public ChangeSupport changeSupport() {
    return ChangeSupport.UPSERTS;
  }

  @Override
  public Sink create(JdbcSinkOptions options, SinkContext context) {
    return new JdbcSink(
        options.connection().database(),
        options.table(),
        WritePlan.of(options.keys(), context),
        context);
  }
}
