package dev.segue.operators.rank;

import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.vector.Batch;
import java.io.IOException;

/** Runs before the exchange, where a row that is late or whose order fails can be set aside. */
final class Admission extends Operator {
  private final GroupTop top;
  private final SortOrder order;

  Admission(GroupTop top, SortOrder order) {
    this.top = top;
    this.order = order;
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) throws IOException {
    order.evaluate(rows);
    context.emit(top.inTime(rows, context));
  }
}
