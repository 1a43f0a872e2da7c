package dev.segue.sinks.file;

import dev.segue.formats.json.JsonFileEncoder;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkDefinition;
import java.util.List;

/** The {@code json} sink. */
public final class JsonSinkDefinition implements SinkDefinition<FileSinkOptions> {
  @Override
  public String name() {
    return "json";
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
    return new FileSink(name(), options, new JsonFileEncoder(options.textCompression()), context);
  }
}
