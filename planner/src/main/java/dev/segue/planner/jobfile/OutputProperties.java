package dev.segue.planner.jobfile;

import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;
import dev.segue.spi.sink.OutputMode;
import org.jspecify.annotations.Nullable;

/** The keys of one of a job's {@code outputs}. */
public record OutputProperties(
    @Property("The stream to read.") Node from,
    @Property("Steps, applied in order.") @Nullable Node steps,
    @Property("The sink to write to.") Node to,
    @Property(value = "Which rows of an aggregate a batch writes.", orElse = "append")
        OutputMode outputMode) {}
