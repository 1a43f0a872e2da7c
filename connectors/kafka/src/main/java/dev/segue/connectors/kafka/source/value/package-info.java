/** Decodes the values of Kafka's records, with or without a schema registry. */
@NullMarked
package dev.segue.connectors.kafka.source.value;

import org.jspecify.annotations.NullMarked;
