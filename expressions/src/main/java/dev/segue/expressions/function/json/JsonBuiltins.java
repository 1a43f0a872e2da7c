package dev.segue.expressions.function.json;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.CompiledArgument;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.formats.json.JsonPath;
import dev.segue.formats.json.JsonValueWriter;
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
              call -> JsonParsing.bind(call.takes(2, 3))),
          define(
              "to_json",
              "to_json(x)",
              "Writes a struct, array or map. Null fields are left out.",
              "to_json(named_struct('n', 1, 's', null))",
              "{\"n\":1}",
              call -> toJson(call.takes(1))),
          define(
              "get_json_object",
              "get_json_object(s, path)",
              "What a path of `.name`, `['name']`, `[0]` and `[*]` leads to, as a string, or null.",
              "get_json_object('{\"a\": [10, 20]}', '$.a[1]')",
              "20",
              JsonBuiltins::extract));

  private JsonBuiltins() {}

  private static KernelNode toJson(CallSite call) {
    if (!call.type(0).isNested()) {
      throw call.misfit(0, "a struct, an array or a map");
    }
    JsonValueWriter writer =
        new JsonValueWriter(call.type(0), JsonValueWriter.TimestampStyle.MILLISECONDS);
    return call.total(
        Primitive.STRING,
        rows -> rows.eachText((row, out) -> writer.write(rows.argument(0), row, out)),
        call.argument(0));
  }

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
