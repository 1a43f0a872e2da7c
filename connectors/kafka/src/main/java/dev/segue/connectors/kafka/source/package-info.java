/**
 * The Kafka source. The coordinator tracks offsets and gaps, and splits read ranges with consumers
 * that stay open between batches.
 */
@NullMarked
package dev.segue.connectors.kafka.source;

import org.jspecify.annotations.NullMarked;
