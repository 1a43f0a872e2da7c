package dev.segue.sinks.file;

import static java.util.Objects.requireNonNullElse;

import dev.segue.formats.Compression;
import dev.segue.formats.parquet.ParquetEncoding;
import dev.segue.formats.parquet.ParquetFileEncoder;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.option.Property;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkDefinition;
import java.util.List;

/** The {@code parquet} sink. */
public final class ParquetSinkDefinition implements SinkDefinition<ParquetSinkDefinition.Options> {
  /** Its options. */
  public record Options(
      @Property(value = "Where and how to write.", shape = Property.Shape.INLINE)
          FileSinkOptions files,
      @Property(
              value =
                  "How values outside a dictionary are stored. `delta` is smaller, but not every reader knows it.",
              orElse = "plain")
          ParquetEncoding encoding) {}

  @Override
  public String name() {
    return "parquet";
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
    Compression compression = requireNonNullElse(options.files().compression(), Compression.SNAPPY);
    return new FileSink(
        name(), options.files(), new ParquetFileEncoder(compression, options.encoding()), context);
  }
}
