package dev.segue.connectors.kafka.registry;

import java.util.UUID;

/** What names a schema in a record. */
sealed interface SchemaId {
  /** Where the registry has it. */
  String path();

  /** The number that one registry gave it. */
  record Serial(int number) implements SchemaId {
    @Override
    public String path() {
      return "/schemas/ids/" + number;
    }

    @Override
    public String toString() {
      return String.valueOf(number);
    }
  }

  /** The id that it has in every registry. */
  record Guid(UUID guid) implements SchemaId {
    @Override
    public String path() {
      return "/schemas/guids/" + guid;
    }

    @Override
    public String toString() {
      return guid.toString();
    }
  }
}
