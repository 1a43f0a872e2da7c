package dev.segue.sources.file;

import dev.segue.formats.debezium.DebeziumRows;
import dev.segue.formats.json.DebeziumJsonFormat;
import dev.segue.formats.json.JsonFormat;
import dev.segue.formats.text.TextEncoding;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.formats.time.TimeFormats;
import dev.segue.sources.file.listing.FileOptions;
import dev.segue.sources.file.records.RecordSplitPlanner;
import dev.segue.sources.file.split.SplitPlanner;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Property;
import dev.segue.spi.source.SourceChanges;
import dev.segue.spi.source.SourceColumns;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code json} source. */
public final class JsonSourceDefinition extends FileSourceDefinition<JsonSourceDefinition.Options> {
  /** Its options. */
  public record Options(
      @Property(value = "Which files to read.", shape = Property.Shape.INLINE) FileOptions files,
      @Property(value = "How they spell times.", shape = Property.Shape.INLINE) TimeFormats times,
      @Property(TextEncoding.OPTION) @Nullable String encoding,
      @Property(
              value = "`plain` for rows, or `debezium` for a table's change events.",
              orElse = "plain",
              fixed = true)
          Format format,
      @Property(value = "The table's key, for `format: debezium`.", orElse = "[]", fixed = true)
          List<ColumnName> keys) {
    public Options {
      TextEncoding.named(encoding);
      DebeziumRows.checkKeys(format == Format.DEBEZIUM, keys);
    }
  }

  /** What its records are. */
  public enum Format {
    PLAIN,
    DEBEZIUM
  }

  @Override
  public String name() {
    return "json";
  }

  @Override
  public Class<Options> optionsType() {
    return Options.class;
  }

  @Override
  FileOptions filesOf(Options options) {
    return options.files();
  }

  @Override
  SplitPlanner plannerOf(Options options, TypeOrigin origin) {
    return new RecordSplitPlanner(
        options.format() == Format.DEBEZIUM
            ? new DebeziumJsonFormat(
                options.keys().stream().map(ColumnName::name).toList(),
                options.times(),
                options.encoding(),
                origin)
            : new JsonFormat(options.times(), options.encoding(), origin));
  }

  @Override
  public Map<String, String> parsingOptions(Options options) {
    return options.times().toOptions();
  }

  @Override
  SchemaOrigin undeclaredOrigin() {
    return SchemaOrigin.INFERENCE;
  }

  @Override
  public Optional<SourceChanges> changes(Options options, SourceColumns columns) {
    return options.format() == Format.DEBEZIUM
        ? Optional.of(DebeziumRows.changesOf(options.keys(), columns.schema()))
        : Optional.empty();
  }
}
