package dev.segue.cli.reference;

import dev.segue.planner.jobfile.JobProperties;
import dev.segue.planner.jobfile.StreamProperties;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.option.Property;
import dev.segue.spi.option.Scalars;
import dev.segue.spi.option.Slot;
import dev.segue.spi.step.OtherInput;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The job file's JSON Schema, made from the definitions. */
final class JobSchema {
  /** What the properties that hold a raw tree expect, by their key. */
  private static final Map<String, String> TREES =
      Map.of(
          "from", "stream", "streams", "stream", "tables", "stream", "with", "stream", "to", "sink",
          "steps", "steps", "body", "steps", "then", "steps", "else", "steps");

  private JobSchema() {}

  static String text() {
    Map<String, Object> definitions =
        new TreeMap<>(
            Map.of(
                "reference", object("type", "string", "pattern", "\\$"),
                "stream", stream(),
                "step", choice(Definition.steps()),
                "steps",
                    anyOf(
                        object("type", List.of("array", "null"), "items", named("step")),
                        named("step")),
                "sink", choice(Definition.sinks())));
    Map<String, Object> schema =
        object("$schema", "http://json-schema.org/draft-07/schema#", "title", "Segue job");
    schema.putAll(keys(JobProperties.class));
    schema.put("definitions", definitions);
    return NodeJson.pretty(NodeWriter.write(schema)).replace("\" : ", "\": ") + "\n";
  }

  private static Map<String, Object> stream() {
    Map<String, Object> inputs = properties(Definition.sources());
    inputs.put(
        "union",
        object(
            "description",
            "Streams that are read together.",
            "type",
            "array",
            "items",
            named("stream")));
    inputs.put(
        "followedBy",
        object(
            "description",
            "Streams that are read in turn.",
            "type",
            "array",
            "minItems",
            2,
            "items",
            named("stream")));
    inputs.put(
        "sql",
        object("description", "A query over the job's `streams` and `tables`.", "type", "string"));
    inputs.put("stream", object("description", "One of the job's `streams`.", "type", "string"));
    inputs.put("table", object("description", "One of the job's `tables`.", "type", "string"));
    List<?> exactlyOne =
        inputs.keySet().stream().map(name -> object("required", List.of(name))).toList();
    inputs.putAll(properties(StreamProperties.class));
    inputs.put(
        "refreshEvery",
        object(
            "description",
            "On a static table: the age at which it is read again.",
            "type",
            "string"));
    return object(
        "type", "object", "properties", inputs, "additionalProperties", false, "oneOf", exactlyOne);
  }

  /** A map with one key, or the bare name of something that needs no properties. */
  private static Map<String, Object> choice(List<Definition> definitions) {
    List<String> bare =
        definitions.stream()
            .filter(definition -> required(definition.properties()).isEmpty())
            .map(Definition::name)
            .toList();
    return anyOf(
        object(
            "type",
            "object",
            "properties",
            properties(definitions),
            "additionalProperties",
            false,
            "minProperties",
            1,
            "maxProperties",
            1),
        object("enum", bare));
  }

  private static Map<String, Object> properties(List<Definition> definitions) {
    Map<String, Object> properties = new LinkedHashMap<>();
    definitions.forEach(
        definition ->
            properties.put(
                definition.name(),
                described(definition.meaning(), record(definition.properties()))));
    return properties;
  }

  private static Map<String, Object> properties(Class<?> record) {
    Map<String, Object> properties = new LinkedHashMap<>();
    for (Slot slot : Definition.slots(record)) {
      if (slot.shape() != Property.Shape.REST) {
        String orElse =
            slot.orElse().matches("|\\[]|\\{}") ? "" : " Default: " + slot.orElse() + ".";
        properties.put(
            slot.key(), described(slot.meaning() + orElse, value(slot.key(), slot.type())));
      }
    }
    return properties;
  }

  private static Map<String, Object> record(Class<?> record) {
    return Slot.shaped(record, Property.Shape.WHOLE)
        .map(slot -> value(slot.key(), slot.type()))
        .or(
            () ->
                Slot.shaped(record, Property.Shape.SHORTHAND)
                    .map(slot -> anyOf(keys(record), value(slot.key(), slot.type()))))
        .orElseGet(() -> keys(record));
  }

  private static Map<String, Object> keys(Class<?> record) {
    List<String> required = required(record);
    Map<String, Object> schema =
        required.isEmpty()
            ? object("type", List.of("object", "null"))
            : object("type", "object", "required", required);
    schema.putAll(
        object(
            "properties",
            properties(record),
            "additionalProperties",
            Slot.shaped(record, Property.Shape.REST).isPresent()));
    return schema;
  }

  private static List<String> required(Class<?> record) {
    return Definition.slots(record).stream().filter(Slot::isRequired).map(Slot::key).toList();
  }

  private static Map<String, Object> value(String key, Type type) {
    Class<?> target = Slot.classOf(type);
    if (Node.class.isAssignableFrom(target) || target == Object.class) {
      return TREES.containsKey(key) ? named(TREES.get(key)) : object();
    } else if (target == Optional.class) {
      return value(key, Slot.contentOf(type));
    } else if (target == List.class) {
      return anyOf(
          object("type", "array", "items", value("", Slot.contentOf(type))),
          value("", Slot.contentOf(type)));
    } else if (target == Map.class) {
      return object("type", "object", "additionalProperties", value(key, Slot.contentOf(type)));
    } else if (target == OtherInput.class) {
      return named("stream");
    } else if (!Scalars.handles(target)) {
      return record(target);
    } else if (target.isEnum()) {
      return anyOf(object("enum", List.of(target.getEnumConstants())), named("reference"));
    }
    return switch (Scalars.describe(target)) {
      case "a whole number" -> anyOf(object("type", "integer"), named("reference"));
      case "a number" -> anyOf(object("type", "number"), named("reference"));
      case "true or false" -> anyOf(object("type", "boolean"), named("reference"));
      default -> object("type", List.of("string", "number", "boolean", "null"));
    };
  }

  private static Map<String, Object> described(String meaning, Map<String, Object> schema) {
    Map<String, Object> described = meaning.isEmpty() ? object() : object("description", meaning);
    described.putAll(schema);
    return described;
  }

  private static Map<String, Object> named(String definition) {
    return object("$ref", "#/definitions/" + definition);
  }

  private static Map<String, Object> anyOf(Object... schemas) {
    return object("anyOf", List.of(schemas));
  }

  private static Map<String, Object> object(Object... keysAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return object;
  }
}
