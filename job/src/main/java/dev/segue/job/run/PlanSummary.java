package dev.segue.job.run;

import dev.segue.spi.type.StructType;
import java.util.List;
import java.util.Map;

/**
 * An analysed plan, for people. It holds no secret.
 *
 * @param text the plan as indented lines, with each child's columns and each variable reference
 * @param outputs the columns of each output, in the job's order, by its name, which may be empty
 */
public record PlanSummary(String text, Map<String, StructType> outputs, List<String> warnings) {
  /** The first output's columns. */
  public StructType output() {
    return outputs.values().iterator().next();
  }
}
