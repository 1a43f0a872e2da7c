package dev.segue.sources.file;

import dev.segue.formats.avro.AvroFormat;
import dev.segue.formats.avro.ReaderSchema;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.sources.file.listing.FileOptions;
import dev.segue.sources.file.listing.ListedFile;
import dev.segue.sources.file.listing.Lister;
import dev.segue.sources.file.listing.SourceFile;
import dev.segue.sources.file.records.RecordSplitPlanner;
import dev.segue.sources.file.split.SplitPlanner;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.SourceColumns;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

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
  SplitPlanner plannerOf(FileOptions options, TypeOrigin origin) {
    return plannerOf(ReaderSchema.NONE);
  }

  /** Declared columns take their aliases and defaults from the first and the last file. */
  @Override
  SplitPlanner plannerOf(FileOptions options, SourceColumns columns, ConnectorContext context)
      throws IOException {
    if (options.schema() == null) {
      return plannerOf(ReaderSchema.of(columns.notes()));
    }
    Lister lister = new Lister(options, context);
    List<ListedFile> files = lister.list();
    List<SourceFile> ends =
        Stream.of(
                files.stream().min(options.order()::compare),
                files.stream().max(options.order()::compare))
            .flatMap(Optional::stream)
            .map(lister::locate)
            .toList();
    try {
      return plannerOf(
          ReaderSchema.of(plannerOf(ReaderSchema.NONE).columnsOf(context.storage(), ends).notes())
              .asHints());
    } catch (SegueException | NoSuchFileException e) {
      // The declared types settle a conflict, and the split that reads a damaged file reports it.
      return plannerOf(ReaderSchema.NONE);
    }
  }

  private SplitPlanner plannerOf(ReaderSchema reader) {
    return new RecordSplitPlanner(new AvroFormat(reader));
  }

  @Override
  SchemaOrigin undeclaredOrigin() {
    return SchemaOrigin.DATA;
  }
}
