package dev.segue.expressions.function.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.segue.expressions.cast.Coercion;
import dev.segue.expressions.function.CallOptions;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.SchemaText;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * {@code schema_of_json}, which infers as Spark does: fields are in the order of their names, and
 * what disagrees is text.
 */
final class JsonSchemas {
  private JsonSchemas() {}

  static KernelNode bind(CallSite call) {
    String text = call.takes(1, 2).constantText(0, "JSON in quotes");
    boolean leadingZeros =
        new CallOptions(call, 1, "allowNumericLeadingZeros")
            .flag("allowNumericLeadingZeros", false);
    try (JsonParser in =
        JsonValues.JSON
            .rebuild()
            .configure(JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS, leadingZeros)
            .build()
            .createParser(text)) {
      return Constant.of(
          Primitive.STRING, SchemaText.of(in.nextToken() == null ? Primitive.VOID : infer(in)));
    } catch (IOException e) {
      throw call.error(
          "the text is not JSON: " + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    }
  }

  private static DataType infer(JsonParser in) throws IOException {
    if (in.hasToken(JsonToken.START_OBJECT)) {
      Map<String, DataType> fields = new TreeMap<>();
      for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
        in.nextToken();
        fields.merge(name, infer(in), JsonSchemas::merge);
      }
      return struct(fields);
    } else if (in.hasToken(JsonToken.START_ARRAY)) {
      DataType element = Primitive.VOID;
      while (in.nextToken() != JsonToken.END_ARRAY) {
        element = merge(element, infer(in));
      }
      return new ArrayType(element);
    }
    return switch (in.currentToken()) {
      case VALUE_TRUE, VALUE_FALSE -> Primitive.BOOLEAN;
      case VALUE_NUMBER_FLOAT -> Primitive.DOUBLE;
      case VALUE_NUMBER_INT -> SchemaText.ofWhole(in.getBigIntegerValue());
      case VALUE_STRING -> in.getTextLength() == 0 ? Primitive.VOID : Primitive.STRING;
      default -> Primitive.VOID;
    };
  }

  private static DataType merge(DataType a, DataType b) {
    if (a instanceof StructType x && b instanceof StructType y) {
      Map<String, DataType> fields = new TreeMap<>();
      Stream.concat(x.fields().stream(), y.fields().stream())
          .forEach(field -> fields.merge(field.name(), field.type(), JsonSchemas::merge));
      return struct(fields);
    } else if (a instanceof ArrayType x && b instanceof ArrayType y) {
      return new ArrayType(merge(x.element(), y.element()));
    }
    return a == Primitive.STRING || b == Primitive.STRING
        ? Primitive.STRING
        : Coercion.common(a, b).orElse(Primitive.STRING);
  }

  private static DataType struct(Map<String, DataType> fields) {
    return new StructType(
        fields.entrySet().stream()
            .map(field -> new Field(field.getKey(), field.getValue()))
            .toList());
  }
}
