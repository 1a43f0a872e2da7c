package dev.segue.sources.file;

import dev.segue.formats.avro.AvroFormat;
import java.util.List;

/** The {@code avro} source, of container files. */
public final class AvroSourceDefinition extends FileSourceDefinition<FileOptions> {
  @Override
  public String name() {
    return "avro";
  }

  @Override
  public Class<FileOptions> optionsType() {
    return FileOptions.class;
  }

  @Override
  FileOptions filesOf(FileOptions options) {
    return options;
  }

  @Override
  SplitPlanner plannerOf(FileOptions options) {
    return new RecordSplitPlanner(new AvroFormat(), List.of(name()));
  }

  @Override
  SchemaOrigin undeclaredOrigin() {
    return SchemaOrigin.DATA;
  }
}
