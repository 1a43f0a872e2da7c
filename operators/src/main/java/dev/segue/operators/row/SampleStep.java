package dev.segue.operators.row;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Origin;
import dev.segue.spi.vector.ValueCodec;
import java.util.List;

/**
 * {@code sample}. A row's fate follows from the seed and its place in its source, so it is the same
 * on replay and for any number of threads. A row with no place, as after an aggregate, goes by its
 * values.
 */
public final class SampleStep extends StepDefinition<SampleStep.Properties> {
  public record Properties(
      @Property(value = "The share of rows to keep, from 0 to 1.", shape = Property.Shape.SHORTHAND)
          double fraction,
      @Property(value = "Another seed picks other rows.", orElse = "0") long seed) {
    public Properties {
      if (!(fraction >= 0 && fraction <= 1)) {
        throw new SegueException("`fraction` must be from 0 to 1, but is " + fraction);
      }
    }
  }

  public SampleStep() {
    super("sample", Properties.class, "Keeps a random share of the rows: the same ones on replay.");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StructType schema = context.input().schema();
    List<Expression> everyColumn =
        List.copyOf(schema.names().stream().map(Expression.ColumnReference::new).toList());
    return StepPlan.of(
            Lineage.unchanged(schema, everyColumn), () -> new Sampler(properties, schema.size()))
        .withEffect(new RowEffect.UsesPositions());
  }

  private static final class Sampler extends RowFilter {
    private final Properties properties;
    private final int columns;
    private final ByteWriter identity = new ByteWriter(128);

    Sampler(Properties properties, int columns) {
      this.properties = properties;
      this.columns = columns;
    }

    @Override
    int choose(Batch rows, int[] kept) {
      Origin origin = rows.origin();
      long[] positions = origin == null ? null : origin.positions();
      identity.resize(0);
      identity.writeLong(properties.seed());
      identity.writeString(origin == null ? "" : origin.lane());
      int prefix = identity.size();
      double threshold = properties.fraction() * (1L << Integer.SIZE);
      int count = 0;
      for (int row = 0; row < rows.size(); row++) {
        identity.resize(prefix);
        // The values count too, since rows that were exploded from one record share its place.
        for (int column = 0; column < columns; column++) {
          ValueCodec.writeKey(rows.column(column), row, identity);
        }
        identity.writeLong(positions == null ? 0 : positions[row]);
        if (Integer.toUnsignedLong(KeyHash.of(identity)) < threshold) {
          kept[count++] = row;
        }
      }
      return count;
    }
  }
}
