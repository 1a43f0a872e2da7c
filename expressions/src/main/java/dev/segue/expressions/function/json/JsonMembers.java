package dev.segue.expressions.function.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that read one level of JSON text. What does not parse is null. */
public final class JsonMembers {
  /** Reads from after the token that opens an object or an array. */
  @FunctionalInterface
  private interface Reading<T> {
    T read(JsonParser in) throws IOException;
  }

  private JsonMembers() {}

  /** {@code json_tuple}, as a struct. */
  public static KernelNode tuple(CallSite call) {
    KernelNode[] inputs = new KernelNode[call.takes(2, CallSite.ANY_NUMBER).size()];
    Arrays.setAll(inputs, i -> call.argument(i, Primitive.STRING));
    StructType type =
        new StructType(
            IntStream.range(0, inputs.length - 1)
                .mapToObj(i -> new Field("c" + i, Primitive.STRING))
                .toList());
    return call.inspecting(
        type,
        rows ->
            rows.propagateNulls(0)
                .eachValue(
                    row ->
                        read(
                            rows,
                            row,
                            JsonToken.START_OBJECT,
                            in -> {
                              List<@Nullable Object> names =
                                  new Batch(rows.arguments().subList(1, inputs.length), rows.size())
                                      .row(row);
                              @Nullable String[] values = new String[names.size()];
                              for (String name = in.nextFieldName();
                                  name != null;
                                  name = in.nextFieldName()) {
                                JsonToken token = in.nextToken();
                                String text =
                                    token == JsonToken.VALUE_NULL || !names.contains(name)
                                        ? null
                                        : token == JsonToken.VALUE_STRING
                                            ? in.getText()
                                            : JsonValues.respell(in);
                                for (int i = 0; text != null && i < values.length; i++) {
                                  values[i] = name.equals(names.get(i)) ? text : values[i];
                                }
                                in.skipChildren();
                              }
                              return Arrays.asList(values);
                            })),
        inputs);
  }

  static KernelNode keys(CallSite call) {
    return call.boxed(
        new ArrayType(Primitive.STRING),
        (rows, row) ->
            read(
                rows,
                row,
                JsonToken.START_OBJECT,
                in -> {
                  List<String> names = new ArrayList<>();
                  for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                    names.add(name);
                    in.nextToken();
                    in.skipChildren();
                  }
                  return names;
                }),
        call.arguments(Primitive.STRING));
  }

  static KernelNode length(CallSite call) {
    return call.boxed(
        Primitive.INT,
        (rows, row) ->
            read(
                rows,
                row,
                JsonToken.START_ARRAY,
                in -> {
                  int length = 0;
                  for (; in.nextToken() != JsonToken.END_ARRAY; length++) {
                    in.skipChildren();
                  }
                  return length;
                }),
        call.arguments(Primitive.STRING));
  }

  private static <T> @Nullable T read(
      KernelCall rows, int row, JsonToken opening, Reading<T> reading) {
    BytesVector text = rows.bytes(0);
    try (JsonParser in =
        JsonValues.JSON.createParser(text.data(), text.start(row), text.length(row))) {
      return in.nextToken() == opening ? reading.read(in) : null;
    } catch (IOException notJson) {
      return null;
    }
  }
}
