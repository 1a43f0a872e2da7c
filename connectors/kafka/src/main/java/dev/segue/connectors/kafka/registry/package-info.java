/**
 * A client of schema registries with Confluent's REST API, and the framing that names their
 * schemas.
 */
@NullMarked
package dev.segue.connectors.kafka.registry;

import org.jspecify.annotations.NullMarked;
