/** What the Kafka source and sink share: clients, their errors, and questions to a cluster. */
@NullMarked
package dev.segue.connectors.kafka.client;

import org.jspecify.annotations.NullMarked;
