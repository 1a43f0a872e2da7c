package dev.segue.sinks.file;

import dev.segue.formats.line.LineFileEncoder;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkDefinition;
import java.util.List;

/** The {@code text} sink. */
public final class TextSinkDefinition implements SinkDefinition<FileSinkOptions> {
  @Override
  public String name() {
    return "text";
  }

  @Override
  public Class<FileSinkOptions> optionsType() {
    return FileSinkOptions.class;
  }

  @Override
  public List<String> folders(FileSinkOptions options, ConnectorContext context) {
    return options.folders(context);
  }

  @Override
  public Sink create(FileSinkOptions options, SinkContext context) {
    return new FileSink(name(), options, new LineFileEncoder(options.textCompression()), context);
  }
}
