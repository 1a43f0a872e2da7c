package dev.segue.expressions.function.json;

import dev.segue.expressions.function.CallOptions;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.formats.json.ExactJsonReader;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.Vectors;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code from_json}: its schema and options. */
final class JsonParsing {

  /** A reader is made anew for batches that are this many times smaller than it was made for. */
  private static final int MOST_SPARE_ROOM = 4;

  /** The result's type, without the fields that nothing reads. */
  private final DataType parsed;

  private final JsonValues values;
  private final TimeFormats times;
  private final boolean failFast;
  private @Nullable Reader reader;

  /**
   * The results of one batch after another.
   *
   * @param exact takes the ordinary values, in a fraction of the time
   */
  private record Reader(VectorBuilder results, int capacity, ExactJsonReader exact) {}

  private JsonParsing(DataType type, CallSite call) {
    CallOptions options = new CallOptions(call, 2, "timestampFormat", "dateFormat", "mode");
    values = new JsonValues(options.pattern("timestampFormat"), options.pattern("dateFormat"));
    times =
        new TimeFormats(
            options.text("timestampFormat"), options.text("dateFormat"), ZoneOffset.UTC, null);
    failFast = options.failsFast("permissive");
    parsed =
        type instanceof StructType struct && !failFast
            ? new StructType(
                struct.fields().stream().filter(field -> call.isUsed(field.name())).toList())
            : type;
  }

  static KernelNode bind(CallSite call) {
    String schema = call.constantText(1, "a schema in quotes");
    boolean collection = schema.matches("(?is)\\s*(array|map)\\s*<.*");
    DataType type = collection ? TypeParser.parseType(schema) : TypeParser.parseSchema(schema);
    if (!hasOnlyTextKeys(type)) {
      throw call.error("a map's keys must be strings, as they are in JSON. Cast the result.");
    }
    return call.partial(
        type, new JsonParsing(type, call)::parse, call.argument(0, Primitive.STRING));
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
    Reader current = readerFor(rows.size());
    VectorBuilder results = current.results();
    for (int row = 0; row < rows.size(); row++) {
      if (rows.isNull(row)) {
        results.appendNull();
      } else if (!current.exact().append(rows.bytes(0), row)) {
        String problem = values.append(rows.bytes(0), row, results);
        if (problem != null && failFast) {
          rows.fail(row, problem);
        }
      }
    }
    return parsed.equals(rows.type())
        ? results.build()
        : withUnusedFields((StructVector) results.build(), (StructType) rows.type());
  }

  private Reader readerFor(int rows) {
    if (reader == null || rows > reader.capacity() || rows < reader.capacity() / MOST_SPARE_ROOM) {
      VectorBuilder results = VectorBuilder.of(parsed, rows);
      reader = new Reader(results, rows, new ExactJsonReader(results, times));
    }
    // A batch that failed has left its rows behind.
    reader.results().truncate(0);
    return reader;
  }

  private static Vector withUnusedFields(StructVector used, StructType type) {
    List<Field> given = ((StructType) used.type()).fields();
    List<Vector> fields = new ArrayList<>();
    int next = 0;
    for (Field field : type.fields()) {
      fields.add(
          next < given.size() && given.get(next).equals(field)
              ? used.fields().get(next++)
              : Vectors.nulls(field.type(), used.size()));
    }
    return new StructVector(type, used.size(), fields, used.nulls());
  }
}
