package dev.segue.sinks.console;

import dev.segue.api.internal.TextTable;
import dev.segue.spi.connector.OptionKeys;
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
      @Property(value = "How many rows of each batch are shown.", orElse = "20") int rows,
      @Property(value = "Whether a value is cut after 100 characters.", orElse = "true")
          boolean truncate) {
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
    return options instanceof Node.Entries entries
        ? OptionKeys.rename(entries, "numRows", "rows")
        : options;
  }

  @Override
  public Sink create(Options options, SinkContext context) {
    return new ConsoleSink(
        context.schema(),
        context.changeKey().isPresent(),
        options.rows(),
        options.truncate() ? TextTable.WIDEST_CELL : Integer.MAX_VALUE,
        System.out);
  }

  @Override
  public ChangeSupport changeSupport() {
    return ChangeSupport.EVENTS;
  }
}
