package dev.segue.execution.pipeline;

import dev.segue.execution.task.SourceExpression;
import dev.segue.planner.graph.NodeId;
import java.io.Serializable;
import java.time.Duration;

/** Asks a task to measure a watermark's event time on a source's rows, before any filter. */
public record TimeProbe(NodeId watermark, SourceExpression time, Duration maxAhead)
    implements Serializable {}
