package dev.segue.expressions.function.json;

import dev.segue.expressions.function.CallOptions;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.formats.json.ExactJsonReader;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.text.DatePatterns;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** {@code from_json}: its schema and options. */
final class JsonParsing {

  private final JsonValues values;
  private final boolean failFast;

  /** Takes the ordinary values, in a fraction of the time. It knows no patterns of times. */
  private final @Nullable ExactJsonReader exact;

  private JsonParsing(DataType type, CallOptions options) {
    DatePatterns timestamps = options.pattern("timestampFormat");
    DatePatterns dates = options.pattern("dateFormat");
    values = new JsonValues(timestamps, dates);
    exact = timestamps == null && dates == null ? new ExactJsonReader(type) : null;
    failFast = options.failsFast("permissive");
  }

  static KernelNode bind(CallSite call) {
    String schema = call.constantText(1, "a schema in quotes");
    boolean collection = schema.matches("(?is)\\s*(array|map)\\s*<.*");
    DataType type = collection ? TypeParser.parseType(schema) : TypeParser.parseSchema(schema);
    if (!hasOnlyTextKeys(type)) {
      throw call.error("a map's keys must be strings, as they are in JSON. Cast the result.");
    }
    return call.partial(
        type,
        new JsonParsing(type, new CallOptions(call, 2, "timestampFormat", "dateFormat", "mode"))
            ::parse,
        call.argument(0, Primitive.STRING));
  }

  private static boolean hasOnlyTextKeys(DataType type) {
    if (type instanceof MapType map) {
      return map.key() == Primitive.STRING && hasOnlyTextKeys(map.value());
    } else if (type instanceof StructType struct) {
      return struct.fields().stream().allMatch(field -> hasOnlyTextKeys(field.type()));
    }
    return !(type instanceof ArrayType array) || hasOnlyTextKeys(array.element());
  }

  private Vector parse(KernelCall rows) {
    VectorBuilder results = VectorBuilder.of(rows.type(), rows.size());
    for (int row = 0; row < rows.size(); row++) {
      if (rows.isNull(row)) {
        results.appendNull();
      } else if (exact == null || !exact.append(rows.bytes(0), row, results)) {
        String problem = values.append(rows.bytes(0), row, results);
        if (problem != null && failFast) {
          rows.fail(row, problem);
        }
      }
    }
    return results.build();
  }
}
