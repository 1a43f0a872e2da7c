package dev.segue.sources.rate;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.OptionKeys;
import dev.segue.spi.error.Limits;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code rate} source. */
public final class RateSourceDefinition implements SourceDefinition<RateSourceDefinition.Options> {
  static final SourceColumns COLUMNS =
      SourceColumns.of(
          StructType.of(
              new Field("timestamp", Primitive.TIMESTAMP), new Field("value", Primitive.BIGINT)));

  /** Its options. */
  public record Options(
      @Property(value = "How many rows each second brings.", orElse = "1") int rowsPerSecond) {
    public Options {
      Limits.requirePositive("rowsPerSecond", rowsPerSecond);
    }
  }

  @Override
  public String name() {
    return "rate";
  }

  @Override
  public Class<Options> optionsType() {
    return Options.class;
  }

  @Override
  public Node respell(Node options) {
    return withoutPartitions(options);
  }

  /** Spark's {@code numPartitions} changes no row. */
  static Node withoutPartitions(Node options) {
    return options instanceof Node.Entries given
        ? OptionKeys.rename(given, "numPartitions", "numPartitions").without("numPartitions")
        : options;
  }

  @Override
  public SchemaOrigin schemaOrigin(Options options) {
    return SchemaOrigin.OPTIONS;
  }

  @Override
  public SourceColumns columns(Options options, ConnectorContext context) {
    return COLUMNS;
  }

  @Override
  public @Nullable Node check(
      Options options, Set<String> unbound, @Nullable Node position, ConnectorContext context) {
    return position;
  }

  @Override
  public Source open(Options options, SourceContext context) {
    return new RateSource(options.rowsPerSecond(), context);
  }
}
