/** The tasks' side of the Kafka source: splits that fetch ranges of offsets, and give rows. */
@NullMarked
package dev.segue.connectors.kafka.source.fetch;

import org.jspecify.annotations.NullMarked;
