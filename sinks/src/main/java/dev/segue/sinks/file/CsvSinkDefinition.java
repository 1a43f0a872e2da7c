package dev.segue.sinks.file;

import dev.segue.formats.FileEncoder;
import dev.segue.formats.csv.CsvFileEncoder;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.option.Property;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkDefinition;
import java.util.List;

/** The {@code csv} sink. */
public final class CsvSinkDefinition implements SinkDefinition<CsvSinkDefinition.Options> {
  /** Its options. */
  public record Options(
      @Property(value = "Where and how to write.", shape = Property.Shape.INLINE)
          FileSinkOptions files,
      @Property(
              value = "Whether text that a spreadsheet would run gets a leading `'`.",
              orElse = "true")
          boolean escapeFormulas,
      @Property(value = "Whether each file starts with the columns' names.", orElse = "true")
          boolean header) {}

  @Override
  public String name() {
    return "csv";
  }

  @Override
  public Class<Options> optionsType() {
    return Options.class;
  }

  @Override
  public List<String> folders(Options options, ConnectorContext context) {
    return options.files().folders(context);
  }

  @Override
  public Sink create(Options options, SinkContext context) {
    FileEncoder encoder =
        new CsvFileEncoder(
            options.files().textCompression(), options.escapeFormulas(), options.header());
    return new FileSink(name(), options.files(), encoder, context);
  }
}
