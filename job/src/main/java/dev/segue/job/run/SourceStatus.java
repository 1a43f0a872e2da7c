package dev.segue.job.run;

import dev.segue.spi.option.Node;
import dev.segue.spi.source.PartitionLag;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far an active source had come at the last commit.
 *
 * @param offset null if it has partitions, which then tell
 * @param lag what was waiting, in {@code lagUnit}
 */
public record SourceStatus(
    String description,
    @Nullable Node offset,
    long lag,
    String lagUnit,
    List<PartitionLag> partitions) {}
