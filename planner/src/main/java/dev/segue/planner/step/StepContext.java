package dev.segue.planner.step;

import dev.segue.expressions.Environment;
import dev.segue.expressions.ExpressionCompiler;
import dev.segue.model.connector.ConnectorContext;
import dev.segue.model.connector.Resources;
import dev.segue.model.plan.OutputMode;
import dev.segue.model.tree.Node;
import dev.segue.model.type.StructType;
import dev.segue.model.vector.BatchConsumer;
import java.io.IOException;

/** What a step may use, in analysis and in tasks. */
public interface StepContext extends ConnectorContext {
  StepInput input();

  OutputMode outputMode();

  /** The user's functions, and the batch's time. */
  Environment environment();

  /** Where users' classes are found. */
  ClassLoader classLoader();

  /** A pool for this step in this process, which outlives its operators and ends with the run. */
  Resources resources();

  /** A static table, given as a job file gives a stream. Its columns are found once a run. */
  Table table(Node stream);

  /** Compiles expressions over the input, hidden columns included. */
  default ExpressionCompiler compiler() {
    return new ExpressionCompiler(input().schema(), input().hidden(), environment());
  }

  /** A static table. */
  interface Table {
    StructType schema();

    /** Reads what it holds now. */
    void read(BatchConsumer out) throws IOException;
  }
}
