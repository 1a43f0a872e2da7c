package dev.segue.job.run;

import dev.segue.spi.type.StructType;
import java.util.List;

/**
 * An analysed plan, for people. It holds no secret.
 *
 * @param text the plan as indented lines, with each child's columns and each variable reference
 */
public record PlanSummary(String text, StructType output, List<String> warnings) {}
