package dev.segue.sources.file;

import dev.segue.formats.csv.CsvDialect;
import dev.segue.formats.csv.CsvFormat;
import dev.segue.spi.connector.OptionKeys;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.Property;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code csv} source. */
public final class CsvSourceDefinition extends FileSourceDefinition<CsvSourceDefinition.Options> {
  private static final String INFER_SCHEMA = "inferSchema";

  /** Its options. */
  public record Options(
      @Property(value = "Which files to read.", shape = Property.Shape.INLINE) FileOptions files,
      @Property(value = "How they spell times.", shape = Property.Shape.INLINE) TimeOptions times,
      @Property(
              value = "Whether a row names the columns. Without one they match by position.",
              orElse = "true")
          boolean header,
      @Property(
              "What stands between fields, such as `';'` or `tab`. Without it, detected for each file.")
          @Nullable String separator,
      @Property("The decimal mark, `'.'` or `','`. Without it, detected for each file.")
          @Nullable String decimal,
      @Property("How many lines stand above the header. Without it, detected for each file.")
          @Nullable Integer skipLines,
      @Property("The files' encoding, such as `windows-1252`. Without it, detected for each file.")
          @Nullable String encoding,
      @Property(
              "The spellings of null. Without it, an unquoted empty field, and outside text columns also `NA`, `N/A`, `NULL` and `\\N`.")
          @Nullable List<String> nullValue,
      @Property(
              value = "Whether to remove the `'` that the `csv` sink puts before a formula.",
              orElse = "false")
          boolean escapeFormulas) {}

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
    own = OptionKeys.rename(own, INFER_SCHEMA, INFER_SCHEMA);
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
  SplitPlanner plannerOf(Options options) {
    CsvDialect dialect =
        new CsvDialect(
            options.header(),
            options.separator(),
            options.decimal(),
            options.skipLines(),
            options.encoding(),
            options.nullValue(),
            options.escapeFormulas());
    return new RecordSplitPlanner(
        new CsvFormat(dialect, options.times().formats()),
        List.of(name(), options.times(), dialect));
  }

  @Override
  SchemaOrigin undeclaredOrigin() {
    return SchemaOrigin.INFERENCE;
  }
}
