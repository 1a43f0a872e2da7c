package dev.segue.expressions.function.format;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallOptions;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.Elements;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.formats.avro.AvroColumns;
import dev.segue.formats.avro.AvroDecoder;
import dev.segue.formats.avro.AvroEncoder;
import dev.segue.formats.avro.AvroSchemas;
import dev.segue.formats.avro.ReaderSchema;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import java.util.List;

/** Functions of one Avro record, with no container or header around it. */
public final class AvroBuiltins {
  private static final String EXAMPLE = "'{\"type\": \"array\", \"items\": \"int\"}'";

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "from_avro",
              "from_avro(bytes, schema[, options])",
              "Decodes a value by its writer's schema. The options are a map of `avroSchema`, a later schema to read it as, and `mode` (with `permissive`, bad bytes give nulls).",
              "from_avro(x'020e00', " + EXAMPLE + ")",
              "[7]",
              AvroBuiltins::decode),
          define(
              "to_avro",
              "to_avro(x[, schema])",
              "Encodes a value. Without a schema, each part is a union of its type and null, but for a struct at the top.",
              "hex(to_avro(array(7), " + EXAMPLE + "))",
              "020E00",
              AvroBuiltins::encode));

  private AvroBuiltins() {}

  private static KernelNode decode(CallSite call) {
    String schema = call.takes(2, 3).constantText(1, "an Avro schema in quotes");
    CallOptions options = new CallOptions(call, 2, "mode", "avroSchema");
    boolean failsFast = options.failsFast("failfast");
    SourceColumns described = AvroColumns.of(options.text("avroSchema", schema));
    if (!described.unsupported().isEmpty()) {
      var first = described.unsupported().entrySet().iterator().next();
      throw call.error(
          "cannot read the field `"
              + first.getKey()
              + "`: "
              + first.getValue()
              + ". Leave it out of the option `avroSchema`");
    }
    StructType columns = described.schema();
    ReaderSchema reader = ReaderSchema.of(described.notes());
    boolean isRecord = AvroSchemas.isRecord(schema);
    if (columns.size() == 0) {
      throw call.error("the schema has nothing that a column can hold");
    }
    return call.partial(
        isRecord ? columns : columns.type(0),
        rows -> {
          AvroDecoder decoder = new AvroDecoder(Projection.all(columns), reader);
          BytesVector bytes = rows.bytes(0);
          int[] positions = new int[rows.size()];
          for (int row = 0; row < rows.size(); row++) {
            String problem =
                rows.isNull(row)
                    ? null
                    : decoder.decode(schema, bytes.data(), bytes.start(row), bytes.length(row));
            if (problem != null && failsFast) {
              rows.fail(row, problem + ". Set the `mode` to `permissive` to get nulls instead.");
            }
            positions[row] = rows.isNull(row) || problem != null ? -1 : decoder.size() - 1;
          }
          List<Vector> fields =
              decoder.flush().columns().stream()
                  .map(column -> Elements.pick(column, positions, positions.length))
                  .toList();
          return isRecord
              ? new StructVector(columns, rows.size(), fields, rows.nulls())
              : fields.get(0);
        },
        call.argument(0, Primitive.BINARY));
  }

  private static KernelNode encode(CallSite call) {
    DataType type = call.takes(1, 2).type(0);
    String schema = call.size() == 2 ? (String) call.constant(1, Primitive.STRING) : null;
    AvroEncoder encoder;
    try {
      encoder = new AvroEncoder(type, schema);
    } catch (SegueException e) {
      throw call.error(e.detail());
    }
    return call.partial(
        Primitive.BINARY,
        rows ->
            rows.eachText(
                (row, out) -> {
                  String problem = encoder.encode(rows.argument(0), row, out);
                  if (problem != null) {
                    rows.fail(row, problem);
                  }
                }),
        call.argument(0));
  }
}
