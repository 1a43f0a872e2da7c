package dev.segue.connectors.kafka.registry;

import java.util.Locale;

/** The language of a registered schema. */
public enum SchemaType {
  AVRO,
  JSON,
  PROTOBUF;

  /** The option that reads or writes it. */
  public String option() {
    return "`format: " + name().toLowerCase(Locale.ROOT) + "`";
  }
}
