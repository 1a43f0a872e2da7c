package dev.segue.sinks.console;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;
import dev.segue.spi.sink.ChangeSupport;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkDefinition;

/** The {@code console} sink. */
public final class ConsoleSinkDefinition implements SinkDefinition<ConsoleSinkDefinition.Options> {
  /** Its options. */
  public record Options(
      @Property(value = "How many rows of each batch are shown.", orElse = "20") int rows) {
    public Options {
      if (rows < 0) {
        throw new SegueException("`rows` cannot be negative, but is " + rows);
      }
    }
  }

  @Override
  public String name() {
    return "console";
  }

  @Override
  public Class<Options> optionsType() {
    return Options.class;
  }

  @Override
  public Node respell(Node options) {
    if (options instanceof Node.Entries entries && entries.get("rows") == null) {
      Node rows = entries.get("numRows");
      return rows == null ? options : entries.without("numRows").with("rows", rows);
    }
    return options;
  }

  @Override
  public Sink create(Options options, SinkContext context) {
    return new ConsoleSink(
        context.schema(), context.changeKey().isPresent(), options.rows(), System.out);
  }

  @Override
  public ChangeSupport changeSupport() {
    return ChangeSupport.EVENTS;
  }
}
