package dev.segue.sources.file;

import dev.segue.formats.json.JsonFormat;
import dev.segue.spi.option.Property;
import java.util.List;

/** The {@code json} source. */
public final class JsonSourceDefinition extends FileSourceDefinition<JsonSourceDefinition.Options> {
  /** Its options. */
  public record Options(
      @Property(value = "Which files to read.", shape = Property.Shape.INLINE) FileOptions files,
      @Property(value = "How they spell times.", shape = Property.Shape.INLINE)
          TimeOptions times) {}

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
  SplitPlanner plannerOf(Options options) {
    return new RecordSplitPlanner(
        new JsonFormat(options.times().formats()), List.of(name(), options.times()));
  }

  @Override
  SchemaOrigin undeclaredOrigin() {
    return SchemaOrigin.INFERENCE;
  }
}
