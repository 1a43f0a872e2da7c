package dev.segue.spi.step;

import dev.segue.spi.option.Property;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How a watermark follows its event times. */
public record WatermarkPolicy(
    @Property("How far the watermark stays behind the greatest event time.") Duration delay,
    @Property(
            value = "Whether it waits for data that the active child is known to have waiting.",
            orElse = "true")
        boolean hold,
    @Property(
            value = "A row stamped further than this past the clock does not move it.",
            orElse = "10m")
        Duration maxAhead,
    @Property("Replaces the delay until the final child has first caught up.")
        @Nullable Duration backfillDelay,
    @Property("After this long with no data, it advances with the clock.")
        @Nullable Duration idleAfter)
    implements Serializable {}
