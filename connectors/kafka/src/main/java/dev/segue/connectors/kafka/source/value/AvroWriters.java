package dev.segue.connectors.kafka.source.value;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.kafka.registry.Framing;
import dev.segue.connectors.kafka.registry.RegistryAddress;
import dev.segue.connectors.kafka.registry.SchemaType;
import dev.segue.spi.connector.Resources;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Where Avro values find their writer's schema: all have the given one, or each names one in a
 * registry.
 */
record AvroWriters(@Nullable String schema, @Nullable RegistryAddress registry)
    implements Serializable {
  PayloadReader reader(Resources resources, Framing.Payloads<String> payloads) {
    return registry == null
        ? PayloadReader.bare(requireNonNull(schema), payloads)
        : new Framing<>(
                registry, resources, SchemaType.AVRO, (found, indexes) -> found.avro(), payloads)
            ::decode;
  }
}
