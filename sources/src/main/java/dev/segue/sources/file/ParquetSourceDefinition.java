package dev.segue.sources.file;

import dev.segue.formats.text.TypeOrigin;
import dev.segue.sources.file.listing.FileOptions;
import dev.segue.sources.file.parquet.ParquetSplitPlanner;
import dev.segue.sources.file.split.SplitPlanner;

/** The {@code parquet} source. */
public final class ParquetSourceDefinition extends FileSourceDefinition<FileOptions> {
  @Override
  public String name() {
    return "parquet";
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
  SplitPlanner plannerOf(FileOptions options, TypeOrigin origin) {
    return new ParquetSplitPlanner();
  }

  @Override
  SchemaOrigin undeclaredOrigin() {
    return SchemaOrigin.DATA;
  }
}
