package dev.segue.operators.aggregate.merge;

import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What the operators of groups and of sessions share: state that may need converting, and rows that
 * wait for a full batch.
 */
abstract class AggregateOperator extends Operator {
  final ResultRows output;
  private final @Nullable StateConversion conversion;

  AggregateOperator(ResultRows output, @Nullable StateConversion conversion) {
    this.output = output;
    this.conversion = conversion;
  }

  @Override
  public final void beginGroup(OperatorContext context) {
    if (conversion != null) {
      conversion.convert(context.state(GroupKeys.TABLE));
    }
  }

  @Override
  public final void finish(OperatorContext context) throws IOException {
    output.flush(context);
  }
}
