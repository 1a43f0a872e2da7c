package dev.segue.connectors.kafka.registry;

import dev.segue.formats.avro.AvroSchemas;
import dev.segue.formats.protobuf.ProtobufSchema;
import java.util.List;
import java.util.Map;

/**
 * A schema as a registry has it.
 *
 * @param id 0 if the registry did not say
 * @param imports the text of all that it refers to by name, each after what that refers to
 */
public record RegisteredSchema(int id, SchemaType type, String text, Map<String, String> imports) {
  /** An Avro schema with those that it refers to written into it. */
  public String avro() {
    return imports.isEmpty() ? text : AvroSchemas.inline(imports.values(), text);
  }

  /** A message of a Protobuf schema, by its indexes. */
  public ProtobufSchema protobuf(List<Integer> indexes) {
    return ProtobufSchema.ofSource(text, imports, indexes);
  }
}
