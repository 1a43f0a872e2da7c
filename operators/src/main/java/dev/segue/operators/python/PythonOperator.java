package dev.segue.operators.python;

import dev.segue.spi.option.Node;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Stands for an instance of the user's class, in a worker that it borrows until it is closed. */
final class PythonOperator extends Operator {
  private final WorkerPool pool;
  private final Node.Entries properties;
  private final StreamType input;
  private final StructType output;
  private @Nullable PythonWorker worker;

  PythonOperator(WorkerPool pool, Node.Entries properties, StreamType input, StructType output) {
    this.pool = pool;
    this.properties = properties;
    this.input = input;
    this.output = output;
  }

  @Override
  protected void processState(Variables variables) {
    worker().register(variables.values());
  }

  @Override
  public void process(int inputIndex, Batch rows, OperatorContext context) throws IOException {
    PythonWorker current = worker();
    current.submit(rows, input.schema());
    for (PythonWorker.Results results = current.next(output);
        results != null;
        results = current.next(output)) {
      context.emit(
          input.derive(rows, results.rows().columns(), results.sources(), results.rows().size()));
    }
  }

  @Override
  public void close() {
    if (worker != null) {
      pool.giveBack(worker);
      worker = null;
    }
  }

  private PythonWorker worker() {
    if (worker == null) {
      worker = pool.borrow();
      worker.create(properties, input.schema(), output);
    }
    return worker;
  }
}
