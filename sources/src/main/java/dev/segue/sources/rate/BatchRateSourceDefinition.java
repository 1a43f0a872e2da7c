package dev.segue.sources.rate;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.Limits;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.SourceDefinition;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code rate-micro-batch} source, whose batches do not depend on the clock. */
public final class BatchRateSourceDefinition
    implements SourceDefinition<BatchRateSourceDefinition.Options> {
  /** Its options. */
  public record Options(
      @Property("How many rows each batch has.") int rowsPerBatch,
      @Property(value = "The first batch's time, in milliseconds since 1970.", orElse = "0")
          long startTimestamp,
      @Property(value = "How much later each batch's time is than the last one's.", orElse = "1000")
          int advanceMillisPerBatch) {
    public Options {
      Limits.requirePositive("rowsPerBatch", rowsPerBatch);
      if (startTimestamp < 0 || advanceMillisPerBatch < 0) {
        throw new SegueException("`startTimestamp` and `advanceMillisPerBatch` cannot be negative");
      }
    }
  }

  @Override
  public String name() {
    return "rate-micro-batch";
  }

  @Override
  public Class<Options> optionsType() {
    return Options.class;
  }

  @Override
  public Node respell(Node options) {
    return RateSourceDefinition.withoutPartitions(options);
  }

  @Override
  public SchemaOrigin schemaOrigin(Options options) {
    return SchemaOrigin.OPTIONS;
  }

  @Override
  public SourceColumns columns(Options options, ConnectorContext context) {
    return RateSourceDefinition.COLUMNS;
  }

  @Override
  public @Nullable Node check(
      Options options, Set<String> unbound, @Nullable Node position, ConnectorContext context) {
    return position;
  }

  @Override
  public Source open(Options options, SourceContext context) {
    return new BatchRateSource(options, context);
  }
}
