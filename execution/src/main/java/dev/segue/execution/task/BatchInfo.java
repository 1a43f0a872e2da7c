package dev.segue.execution.task;

import dev.segue.spi.sink.SinkWriter;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What every task of a micro-batch knows.
 *
 * @param rejects stages the rows that are set aside; null where they are only passed over
 * @param stopsAtBadRows whether a malformed or failed row stops the query, and is no reject
 */
public record BatchInfo(
    long id,
    long timeMicros,
    int keyGroups,
    Overlap overlap,
    SinkWriter.@Nullable Factory rejects,
    boolean stopsAtBadRows)
    implements Serializable {}
