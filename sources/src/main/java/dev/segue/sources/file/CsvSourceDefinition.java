package dev.segue.sources.file;

import dev.segue.formats.csv.CsvDialect;
import dev.segue.formats.csv.CsvFormat;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.formats.time.TimeFormats;
import dev.segue.sources.file.listing.FileOptions;
import dev.segue.sources.file.records.RecordSplitPlanner;
import dev.segue.sources.file.split.SplitPlanner;
import dev.segue.spi.connector.OptionKeys;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.Property;
import java.util.Map;

/** The {@code csv} source. */
public final class CsvSourceDefinition extends FileSourceDefinition<CsvSourceDefinition.Options> {
  private static final String INFER_SCHEMA = "inferSchema";

  /** Its options. */
  public record Options(
      @Property(value = "Which files to read.", shape = Property.Shape.INLINE) FileOptions files,
      @Property(value = "How they spell times.", shape = Property.Shape.INLINE) TimeFormats times,
      @Property(value = "How they are laid out.", shape = Property.Shape.INLINE)
          CsvDialect dialect) {}

  @Override
  public String name() {
    return "csv";
  }

  @Override
  public Class<Options> optionsType() {
    return Options.class;
  }

  @Override
  public Node respell(Node options) {
    if (!(options instanceof Node.Entries given)) {
      return options;
    }
    Node.Entries own =
        OptionKeys.rename(OptionKeys.rename(given, "sep", "separator"), "delimiter", "separator");
    own =
        OptionKeys.rename(
            OptionKeys.rename(own, "charset", "encoding"), INFER_SCHEMA, INFER_SCHEMA);
    Node infers = own.get(INFER_SCHEMA);
    if (infers != null && own.get("schema") == null && !NodeReader.read(infers, Boolean.class)) {
      throw new SegueException(
              "`inferSchema: false` needs a `schema`, such as `id string, amount string`.")
          .at(infers.location());
    }
    return own.without(INFER_SCHEMA);
  }

  @Override
  FileOptions filesOf(Options options) {
    return options.files();
  }

  @Override
  SplitPlanner plannerOf(Options options, TypeOrigin origin) {
    return new RecordSplitPlanner(new CsvFormat(options.dialect(), options.times(), origin));
  }

  @Override
  public Map<String, String> parsingOptions(Options options) {
    return options.times().toOptions();
  }

  @Override
  SchemaOrigin undeclaredOrigin() {
    return SchemaOrigin.INFERENCE;
  }
}
