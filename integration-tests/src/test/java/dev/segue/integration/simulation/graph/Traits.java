package dev.segue.integration.simulation.graph;

import java.util.List;
import java.util.OptionalInt;

/**
 * What is known of an edge's rows.
 *
 * @param isOrdered whether a batch's rows come in the model's order. If not, a later step's result
 *     must not depend on their order
 * @param isAggregated whether an aggregate comes before the edge
 * @param delay the longest delay of the watermarks on {@code ts}; empty if {@code ts} is no event
 *     time
 * @param timeSources the sources whose times are copied into {@code ts}, and so may hold a
 *     watermark
 */
record Traits(
    boolean isOrdered, boolean isAggregated, OptionalInt delay, List<FileSequence> timeSources) {
  boolean hasWatermark() {
    return delay.isPresent();
  }
}
