package dev.segue.spi.source;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where a partition starts after a seam.
 *
 * @param time the timestamp of the record there, if there is one
 * @param cutOffset where a cut would have started it, if that is after records that the history
 *     lacks
 */
public record PartitionStart(
    String partition, long offset, @Nullable Instant time, @Nullable Long cutOffset) {}
