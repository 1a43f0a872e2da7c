package dev.segue.expressions.function.format;

import static dev.segue.expressions.function.FunctionDefinition.define;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.expressions.cast.Casts;
import dev.segue.expressions.function.CallOptions;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.SchemaText;
import dev.segue.expressions.function.time.TimeText;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.ValueText;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.text.DatePatterns;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.Vectors;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions of one line of CSV. */
public final class CsvBuiltins {
  private static final String[] OPTIONS = {
    "sep", "delimiter", "quote", "escape", "nullValue", "timestampFormat", "dateFormat", "mode"
  };
  private static final Pattern WHOLE = Pattern.compile("[+-]?\\d+");

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "from_csv",
              "from_csv(s, schema[, options])",
              "Parses a struct. A field that does not fit is null. The options are those of `from_json`, and `sep`, `quote`, `escape` and `nullValue`.",
              "from_csv('1,\"a,b\"', 'n int, s string')",
              "{1, a,b}",
              CsvBuiltins::parse),
          define(
              "to_csv",
              "to_csv(struct[, options])",
              "Writes a struct's fields, without the blanks around them.",
              "to_csv(struct(1, null, 'a,b'))",
              "1,,\"a,b\"",
              CsvBuiltins::write),
          define(
                  "schema_of_csv",
                  "schema_of_csv(s[, options])",
                  "The schema of a constant line.",
                  "schema_of_csv('1,a')",
                  "STRUCT<_c0: INT, _c1: STRING>",
                  CsvBuiltins::infer)
              .inJava("Object s; Object s, Object options"));

  private CsvBuiltins() {}

  private static KernelNode parse(CallSite call) {
    StructType schema =
        TypeParser.parseSchema(call.takes(2, 3).constantText(1, "a schema in quotes"));
    if (schema.fields().stream()
        .anyMatch(field -> field.type().isNested() || field.type() == Primitive.VOID)) {
      throw call.error("CSV cannot hold arrays, maps or structs");
    }
    CallOptions options = new CallOptions(call, 2, OPTIONS);
    CsvLine dialect = CsvLine.of(call, options);
    DatePatterns timestamps = options.pattern("timestampFormat");
    DatePatterns dates = options.pattern("dateFormat");
    boolean failsFast = options.failsFast("permissive");
    return call.partial(
        schema,
        rows -> {
          List<Vector> fields = new ArrayList<>();
          for (BytesVector text : split(rows, dialect, schema.size(), failsFast)) {
            DataType type = schema.type(fields.size());
            Vector values =
                convert(
                    text,
                    type,
                    type == Primitive.DATE ? dates : type.isTimestamp() ? timestamps : null);
            for (int row = 0; failsFast && row < rows.size(); row++) {
              if (values.isNull(row) && !text.isNull(row)) {
                rows.fail(
                    row, "the field `" + schema.name(fields.size()) + "` does not fit " + type);
              }
            }
            fields.add(values);
          }
          return new StructVector(schema, rows.size(), fields, rows.nulls());
        },
        call.argument(0, Primitive.STRING));
  }

  private static List<BytesVector> split(
      KernelCall rows, CsvLine dialect, int width, boolean failsFast) {
    List<BytesBuilder> columns =
        Stream.generate(() -> new BytesBuilder(Primitive.STRING, rows.size()))
            .limit(width)
            .toList();
    for (int row = 0; row < rows.size(); row++) {
      List<@Nullable String> fields =
          rows.isNull(row) ? List.of() : dialect.split(rows.string(0, row));
      if (failsFast && fields.size() != width) {
        rows.fail(row, "it has " + fields.size() + " fields, and the schema has " + width);
      }
      for (int i = 0; i < width; i++) {
        columns.get(i).appendValue(i < fields.size() ? fields.get(i) : null);
      }
    }
    return columns.stream().map(column -> (BytesVector) column.build()).toList();
  }

  private static Vector convert(BytesVector text, DataType type, @Nullable DatePatterns pattern) {
    VectorBuilder values = VectorBuilder.of(pattern == null ? Primitive.STRING : type, text.size());
    for (int row = 0; row < text.size(); row++) {
      String field = text.isNull(row) ? null : text.string(row);
      values.appendValue(
          field == null
              ? null
              : pattern != null ? time(field, type, pattern) : castable(field, type));
    }
    return Casts.tryCast(values.build(), type);
  }

  private static @Nullable Object time(String field, DataType type, DatePatterns pattern) {
    long stored =
        type == Primitive.DATE
            ? pattern.parseDate(field)
            : type == Primitive.TIMESTAMP ? pattern.parse(field) : pattern.parseLocal(field);
    return stored == Timestamps.INVALID ? null : Values.box(type, stored);
  }

  /** Spark reads exact numbers and booleans more strictly here than in a cast. */
  private static @Nullable String castable(String field, DataType type) {
    boolean fits =
        type == Primitive.BOOLEAN
            ? field.equalsIgnoreCase("true") || field.equalsIgnoreCase("false")
            : !type.isNumeric() || type.isFloating() || field.equals(field.trim());
    return !fits ? null : type instanceof DecimalType ? field.replace(",", "") : field;
  }

  private static KernelNode write(CallSite call) {
    if (!(call.takes(1, 2).type(0) instanceof StructType)) {
      throw call.misfit(0, "a struct");
    }
    CallOptions options = new CallOptions(call, 1, OPTIONS);
    CsvLine dialect = CsvLine.of(call, options);
    DatePatterns timestamps = options.pattern("timestampFormat");
    DatePatterns dates = options.pattern("dateFormat");
    return call.total(
        Primitive.STRING,
        rows -> {
          List<Vector> fields =
              ((StructVector) rows.argument(0))
                  .fields().stream()
                      .map(field -> TimeText.byPatterns(field, timestamps, dates))
                      .toList();
          return rows.eachValue(
              row ->
                  fields.stream()
                      .map(field -> dialect.spell(text(field, row)))
                      .collect(Collectors.joining(dialect.separator())));
        },
        call.argument(0));
  }

  private static @Nullable String text(Vector field, int row) {
    if (field.isNull(row)) {
      return null;
    }
    if (!field.type().isTimestamp()) {
      return ValueText.of(field, row);
    }
    ByteWriter text = new ByteWriter(32);
    Timestamps.formatLocalIsoMillis(((LongVector) field).values()[row], text);
    return new String(text.toByteArray(), UTF_8) + (field.type() == Primitive.TIMESTAMP ? "Z" : "");
  }

  private static KernelNode infer(CallSite call) {
    String line = call.takes(1, 2).constantText(0, "a line in quotes");
    List<Field> fields = new ArrayList<>();
    for (String field : CsvLine.of(call, new CallOptions(call, 1, OPTIONS)).split(line)) {
      fields.add(new Field("_c" + fields.size(), field == null ? Primitive.STRING : typeOf(field)));
    }
    return Constant.of(Primitive.STRING, SchemaText.of(new StructType(fields)));
  }

  private static DataType typeOf(String field) {
    if (WHOLE.matcher(field).matches()) {
      BigInteger value = new BigInteger(field);
      return value.bitLength() < Integer.SIZE ? Primitive.INT : SchemaText.ofWhole(value);
    }
    BytesVector text = (BytesVector) Vectors.of(Primitive.STRING, List.of(field));
    return Stream.<DataType>of(
            Primitive.DOUBLE,
            field.contains(":") ? Primitive.TIMESTAMP : Primitive.DATE,
            Primitive.BOOLEAN)
        .filter(type -> !convert(text, type, null).isNull(0))
        .findFirst()
        .orElse(Primitive.STRING);
  }
}
