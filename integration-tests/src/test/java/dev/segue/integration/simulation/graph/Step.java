package dev.segue.integration.simulation.graph;

import dev.segue.api.Dataset;
import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import java.util.List;

/**
 * A step of a random graph. Each kind is one record, with a static {@code draw} that is listed in
 * {@link GraphDrawer}. Lengths of time are in seconds.
 */
interface Step {
  List<Edge> inputs();

  /** What later steps may assume of its rows. */
  Traits traits();

  /** The step in the engine. Its result has the columns of an {@link Event}. */
  Dataset<Row> apply(Datasets datasets);

  /** The step in the model, with empty state. */
  StepModel model();

  /** The mode of an output that takes its rows. Only under {@code APPEND} may a step follow it. */
  default OutputMode mode() {
    return OutputMode.APPEND;
  }
}
