package dev.segue.execution.task;

import dev.segue.model.connector.StagingSink;
import dev.segue.planner.step.KeyedOperation;
import java.io.Serializable;

/**
 * What every task of a micro-batch knows.
 *
 * @param stopsAtBadRecords whether a bad record stops the query, and is no reject
 */
public record BatchInfo(
    long id,
    long timeMicros,
    KeyedOperation.Watermarks watermarks,
    Overlap overlap,
    StagingSink.Writers rejects,
    boolean stopsAtBadRecords)
    implements Serializable {}
