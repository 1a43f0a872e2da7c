package dev.segue.expressions.function.json;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.text.DatePatterns;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code from_json}: its schema and options. */
final class JsonParsing {
  private static final List<String> OPTIONS = List.of("timestampFormat", "dateFormat", "mode");

  private final JsonValues values;
  private final boolean failFast;

  private JsonParsing(Map<String, String> options) {
    values = new JsonValues(pattern(options, "timestampFormat"), pattern(options, "dateFormat"));
    String mode = options.getOrDefault("mode", "permissive");
    failFast = mode.equalsIgnoreCase("failfast");
    if (!failFast && !mode.equalsIgnoreCase("permissive")) {
      throw Names.unknown("mode", mode, List.of("permissive", "failfast"));
    }
  }

  static KernelNode bind(CallSite call) {
    if (!(call.constant(1, Primitive.STRING) instanceof String schema)) {
      throw call.misfit(1, "a schema in quotes");
    }
    boolean collection = schema.matches("(?is)\\s*(array|map)\\s*<.*");
    DataType type = collection ? TypeParser.parseType(schema) : TypeParser.parseSchema(schema);
    if (!hasOnlyTextKeys(type)) {
      throw call.error("a map's keys must be strings, as they are in JSON. Cast the result.");
    }
    return call.partial(
        type, new JsonParsing(options(call))::parse, call.argument(0, Primitive.STRING));
  }

  private static Map<String, String> options(CallSite call) {
    Map<String, String> options = new HashMap<>();
    if (call.size() == 3
        && call.constant(2, new MapType(Primitive.STRING, Primitive.STRING))
            instanceof Map<?, ?> given) {
      given.forEach(
          (key, value) -> {
            String name =
                OPTIONS.stream()
                    .filter(key.toString()::equalsIgnoreCase)
                    .findAny()
                    .orElseThrow(
                        () ->
                            call.error(Names.unknown("option", key.toString(), OPTIONS).detail()));
            options.put(name, String.valueOf(value));
          });
    }
    return options;
  }

  private static boolean hasOnlyTextKeys(DataType type) {
    if (type instanceof MapType map) {
      return map.key() == Primitive.STRING && hasOnlyTextKeys(map.value());
    } else if (type instanceof StructType struct) {
      return struct.fields().stream().allMatch(field -> hasOnlyTextKeys(field.type()));
    }
    return !(type instanceof ArrayType array) || hasOnlyTextKeys(array.element());
  }

  private static @Nullable DatePatterns pattern(Map<String, String> options, String name) {
    String pattern = options.get(name);
    try {
      return pattern == null ? null : DatePatterns.of(pattern, ZoneOffset.UTC);
    } catch (SegueException e) {
      throw e.within("`" + name + "`");
    }
  }

  private Vector parse(KernelCall rows) {
    VectorBuilder results = VectorBuilder.of(rows.type(), rows.size());
    for (int row = 0; row < rows.size(); row++) {
      if (rows.isNull(row)) {
        results.appendNull();
        continue;
      }
      String problem = values.append(rows.bytes(0), row, results);
      if (problem != null && failFast) {
        rows.fail(row, problem);
      }
    }
    return results.build();
  }
}
