package dev.segue.operators.aggregate.merge;

import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Grouping;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What the operators of groups, sessions and slices share: state that may need converting, values
 * in chunks, and rows that wait for a full batch.
 */
public abstract class AggregateOperator extends Operator {
  protected final ResultRows output;
  protected final ValueChunks chunks;
  protected final @Nullable StateConversion conversion;

  protected AggregateOperator(
      Grouping grouping, Measures measures, @Nullable StateConversion conversion) {
    output = new ResultRows(grouping, measures);
    chunks = new ValueChunks(measures);
    this.conversion = conversion;
  }

  @Override
  public void beginGroup(OperatorContext context) {
    if (conversion != null) {
      conversion.convert(context.state(GroupKeys.TABLE));
    }
  }

  @Override
  public final void finish(OperatorContext context) throws IOException {
    output.flush(context);
  }
}
