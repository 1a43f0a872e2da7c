package dev.segue.sources.file;

import dev.segue.formats.line.LineFormat;
import dev.segue.formats.text.TextEncoding;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.sources.file.listing.FileOptions;
import dev.segue.sources.file.listing.FolderColumns;
import dev.segue.sources.file.listing.ListedFile;
import dev.segue.sources.file.listing.Lister;
import dev.segue.sources.file.records.RecordSplitPlanner;
import dev.segue.sources.file.split.SplitPlanner;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Property;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code text} source. */
public final class TextSourceDefinition extends FileSourceDefinition<TextSourceDefinition.Options> {
  /** Its options. */
  public record Options(
      @Property(value = "Which files to read.", shape = Property.Shape.INLINE) FileOptions files,
      @Property(TextEncoding.OPTION) @Nullable String encoding) {
    public Options {
      TextEncoding.named(encoding);
    }
  }

  @Override
  public String name() {
    return "text";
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
    return new RecordSplitPlanner(new LineFormat(options.encoding()));
  }

  @Override
  SchemaOrigin undeclaredOrigin() {
    return SchemaOrigin.DATA;
  }

  /** Only folders can add to its one column, so it need not wait for a file. */
  @Override
  public SourceColumns columns(Options options, ConnectorContext context) throws IOException {
    StructType declared = options.files().schema();
    if (declared == null) {
      SourceColumns stored = SourceColumns.of(LineFormat.COLUMNS);
      List<ListedFile> files = new Lister(options.files(), context).listExisting();
      return options.files().folderColumns() ? FolderColumns.addTo(stored, files) : stored;
    }
    if (declared.size() == 0 || declared.type(0) != Primitive.STRING) {
      throw new SegueException(
          "the first column of `schema` takes each line, so it must be a string, as in `value string`.");
    }
    return SourceColumns.of(declared);
  }
}
