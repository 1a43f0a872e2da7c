package dev.segue.spark;

import dev.segue.execution.task.TaskReport;
import dev.segue.spi.error.SegueException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the driver learns of one attempt at a task. It has either a report or a failure.
 *
 * @param checksums of each bucket that was written
 * @param executor where it ran
 */
record TaskResult(
    @Nullable TaskReport report,
    @Nullable SegueException failure,
    Map<Integer, Long> checksums,
    List<String> warnings,
    String executor)
    implements Serializable {}
