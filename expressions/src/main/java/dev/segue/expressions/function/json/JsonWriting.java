package dev.segue.expressions.function.json;

import dev.segue.expressions.function.CallOptions;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.time.TimeText;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.ValueText;
import dev.segue.formats.json.JsonValueWriter;
import dev.segue.spi.text.DatePatterns;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code to_json}. What its options spell in their own way becomes text before it is written. */
final class JsonWriting {
  private final @Nullable DatePatterns timestamps;
  private final @Nullable DatePatterns dates;

  private JsonWriting(CallOptions options) {
    timestamps = options.pattern("timestampFormat");
    dates = options.pattern("dateFormat");
  }

  static KernelNode bind(CallSite call) {
    if (!call.takes(1, 2).type(0).isNested()) {
      throw call.misfit(0, "a struct, an array or a map");
    }
    CallOptions options =
        new CallOptions(call, 1, "timestampFormat", "dateFormat", "ignoreNullFields");
    JsonWriting writing = new JsonWriting(options);
    DataType spelled = writing.spell(Vectors.nulls(call.type(0), 0)).type();
    boolean differs = !spelled.equals(call.type(0));
    JsonValueWriter writer =
        new JsonValueWriter(
            spelled,
            JsonValueWriter.TimestampStyle.MILLISECONDS,
            !options.flag("ignoreNullFields", true));
    return call.total(
        Primitive.STRING,
        rows -> {
          Vector values = differs ? writing.spell(rows.argument(0)) : rows.argument(0);
          return rows.eachText((row, out) -> writer.write(values, row, out));
        },
        call.argument(0));
  }

  private Vector spell(Vector values) {
    if (values instanceof StructVector struct) {
      List<Vector> fields = struct.fields().stream().map(this::spell).toList();
      StructType type =
          new StructType(
              IntStream.range(0, fields.size())
                  .mapToObj(
                      i -> new Field(((StructType) struct.type()).name(i), fields.get(i).type()))
                  .toList());
      return new StructVector(type, values.size(), fields, values.nulls());
    } else if (values instanceof ArrayVector array) {
      Vector elements = spell(array.elements());
      return new ArrayVector(
          new ArrayType(elements.type()), values.size(), array.offsets(), elements, values.nulls());
    } else if (values instanceof MapVector map) {
      Vector keys = map.keys() instanceof StructVector structs ? spellKeys(structs) : map.keys();
      Vector entries = spell(map.values());
      return new MapVector(
          new MapType(keys.type(), entries.type()),
          values.size(),
          map.offsets(),
          keys,
          entries,
          values.nulls());
    }
    return TimeText.byPatterns(values, timestamps, dates);
  }

  /** Spark spells a struct that is a key as {@code [a,b]}. */
  private static Vector spellKeys(StructVector keys) {
    return Vectors.of(
        Primitive.STRING,
        IntStream.range(0, keys.size())
            .mapToObj(
                row ->
                    keys.fields().stream()
                        .map(field -> ValueText.of(field, row))
                        .collect(Collectors.joining(",", "[", "]")))
            .toList());
  }
}
