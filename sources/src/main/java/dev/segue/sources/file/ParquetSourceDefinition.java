package dev.segue.sources.file;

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
  SplitPlanner plannerOf(FileOptions options) {
    return new ParquetSplitPlanner();
  }

  @Override
  SchemaOrigin undeclaredOrigin() {
    return SchemaOrigin.DATA;
  }
}
