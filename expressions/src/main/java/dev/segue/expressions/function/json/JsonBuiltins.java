package dev.segue.expressions.function.json;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.CompiledArgument;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.formats.json.JsonPath;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesVector;
import java.util.List;
import java.util.Optional;

/** Functions of JSON text. */
public final class JsonBuiltins {

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
                  "from_json",
                  "from_json(s, schema[, options])",
                  "Parses a struct, array or map. What does not parse is null. The options are a map of `timestampFormat`, `dateFormat` and `mode` (`failfast` stops the query instead).",
                  "from_json('{\"n\": 1}', 'n int, s string')",
                  "{1, null}",
                  call -> JsonParsing.bind(call.takes(2, 3)))
              .inJava("*; Column s, String schema; Column s, Column schema"),
          define(
              "to_json",
              "to_json(x[, options])",
              "Writes a struct, array or map. The options are `timestampFormat`, `dateFormat` and `ignoreNullFields`, which is true by default.",
              "to_json(named_struct('n', 1, 's', null))",
              "{\"n\":1}",
              JsonWriting::bind),
          define(
              "get_json_object",
              "get_json_object(s, path)",
              "What a path of `.name`, `['name']`, `[0]` and `[*]` leads to, as a string, or null.",
              "get_json_object('{\"a\": [10, 20]}', '$.a[1]')",
              "20",
              JsonBuiltins::extract),
          define(
              "json_array_length",
              "json_array_length(s)",
              "The number of an array's elements, or null.",
              "json_array_length('[1, [2, 3]]')",
              "2",
              JsonMembers::length),
          define(
              "json_object_keys",
              "json_object_keys(s)",
              "The names of an object's members, or null.",
              "json_object_keys('{\"a\": {\"b\": 1}}')",
              "[a]",
              JsonMembers::keys),
          define(
                  "schema_of_json",
                  "schema_of_json(s[, options])",
                  "The schema of a constant, for `from_json`.",
                  "schema_of_json('{\"a\": [1]}')",
                  "STRUCT<a: ARRAY<BIGINT>>",
                  JsonSchemas::bind)
              .inJava("Object s; Object s, Object options"));

  private JsonBuiltins() {}

  private static KernelNode extract(CallSite call) {
    KernelNode[] inputs = call.arguments(Primitive.STRING, Primitive.STRING);
    CompiledArgument<Optional<JsonPath>> paths =
        new CompiledArgument<>(call, inputs[1], JsonPath::parse);
    return call.partial(
        Primitive.STRING,
        rows ->
            rows.eachText(
                (row, out) -> {
                  BytesVector text = rows.bytes(0);
                  Optional<JsonPath> path = paths.at(rows.bytes(1), row);
                  if (path.isEmpty()
                      || !path.get().extract(text.data(), text.start(row), text.length(row), out)) {
                    rows.setNull(row);
                  }
                }),
        inputs);
  }
}
