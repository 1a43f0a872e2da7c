/** The Kafka sink: one transaction a batch, or at least once. */
@NullMarked
package dev.segue.connectors.kafka.sink;

import org.jspecify.annotations.NullMarked;
