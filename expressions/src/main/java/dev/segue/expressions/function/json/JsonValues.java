package dev.segue.expressions.function.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.segue.expressions.kernel.Micros;
import dev.segue.spi.error.Limits;
import dev.segue.spi.text.DatePatterns;
import dev.segue.spi.text.Intervals;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayBuilder;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.MapBuilder;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.VectorBuilder;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON by Spark's rules, which are stricter than the JSON source's: names must match in
 * letter case, and a number in quotes is text. A field that does not fit is null, and its struct
 * keeps the others.
 */
final class JsonValues {
  static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Limits.NESTING_LEVELS)
                  .maxStringLength(Limits.TEXT_RECORD_BYTES)
                  .build())
          .build();

  private static final Map<String, Double> NON_FINITE =
      Map.of(
          "NaN",
          Double.NaN,
          "Infinity",
          Double.POSITIVE_INFINITY,
          "+Infinity",
          Double.POSITIVE_INFINITY,
          "+INF",
          Double.POSITIVE_INFINITY,
          "-Infinity",
          Double.NEGATIVE_INFINITY,
          "-INF",
          Double.NEGATIVE_INFINITY);

  private final @Nullable DatePatterns timestamps;
  private final @Nullable DatePatterns dates;
  private final IdentityHashMap<DataType, Map<String, Integer>> fieldsByStruct =
      new IdentityHashMap<>();
  private @Nullable String problem;

  /** Without a pattern, a time is read as a cast reads it. */
  JsonValues(@Nullable DatePatterns timestamps, @Nullable DatePatterns dates) {
    this.timestamps = timestamps;
    this.dates = dates;
  }

  /** Appends one value, which holds as much of a text as fits. Gives the first problem, if any. */
  @Nullable String append(BytesVector text, int row, VectorBuilder into) {
    int size = into.size();
    problem = null;
    try (JsonParser in = JSON.createParser(text.data(), text.start(row), text.length(row))) {
      if (in.nextToken() == null) {
        into.appendNull();
      } else {
        readRoot(in, into);
      }
    } catch (JsonProcessingException e) {
      problem = "it is not valid JSON: " + e.getOriginalMessage();
      into.truncate(size);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (into.size() == size && into instanceof StructBuilder struct) {
      endWithNulls(struct);
    } else if (into.size() == size) {
      into.appendNull();
    }
    return problem;
  }

  private void readRoot(JsonParser in, VectorBuilder into) throws IOException {
    if (in.hasToken(JsonToken.VALUE_NULL)) {
      problem = "the JSON is null";
    } else if (in.hasToken(JsonToken.START_OBJECT)
        && into instanceof ArrayBuilder array
        && array.elements() instanceof StructBuilder lone) {
      readStruct(in, lone);
      array.endRow();
    } else {
      read(in, into);
    }
  }

  /** Passes the current value, and appends it unless it does not fit. */
  private boolean read(JsonParser in, VectorBuilder into) throws IOException {
    JsonToken token = in.currentToken();
    if (token == JsonToken.VALUE_NULL) {
      into.appendNull();
    } else if (into.type() == Primitive.STRING) {
      ((BytesBuilder) into).append(token == JsonToken.VALUE_STRING ? in.getText() : respell(in));
    } else if (token == JsonToken.START_OBJECT && into instanceof StructBuilder struct) {
      readStruct(in, struct);
    } else if (token == JsonToken.START_OBJECT && into instanceof MapBuilder map) {
      return readMap(in, map);
    } else if (token == JsonToken.START_ARRAY && into instanceof ArrayBuilder array) {
      return readArray(in, array);
    } else if (token.isStructStart() || !readScalar(in, into)) {
      if (problem == null) {
        problem =
            "the value at `"
                + in.getParsingContext().pathAsPointer()
                + "` does not fit "
                + into.type();
      }
      in.skipChildren();
      return false;
    }
    return true;
  }

  private void readStruct(JsonParser in, StructBuilder struct) throws IOException {
    Map<String, Integer> fields = fieldsByStruct.computeIfAbsent(struct.type(), JsonValues::index);
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      in.nextToken();
      Integer field = fields.get(name);
      if (field == null) {
        in.skipChildren();
        continue;
      }
      VectorBuilder values = struct.field(field);
      if (values.size() > struct.size()) {
        readAgain(in, values);
      } else {
        read(in, values);
      }
    }
    endWithNulls(struct);
  }

  /** Of two keys with one name, the later wins if its value fits. */
  private void readAgain(JsonParser in, VectorBuilder values) throws IOException {
    VectorBuilder later = VectorBuilder.of(values.type(), 1);
    if (read(in, later)) {
      values.truncate(values.size() - 1);
      values.appendFrom(later.build(), 0);
    }
  }

  private boolean readArray(JsonParser in, ArrayBuilder array) throws IOException {
    boolean fits = true;
    while (in.nextToken() != JsonToken.END_ARRAY) {
      fits &= read(in, array.elements());
    }
    array.endRow();
    return keepLastIf(fits, array);
  }

  private boolean readMap(JsonParser in, MapBuilder map) throws IOException {
    boolean fits = true;
    for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
      in.nextToken();
      if (read(in, map.values())) {
        ((BytesBuilder) map.keys()).append(key);
      } else {
        fits = false;
      }
    }
    map.endRow();
    return keepLastIf(fits, map);
  }

  private static boolean keepLastIf(boolean fits, VectorBuilder collections) {
    if (!fits) {
      collections.truncate(collections.size() - 1);
    }
    return fits;
  }

  private boolean readScalar(JsonParser in, VectorBuilder into) throws IOException {
    DataType type = into.type();
    JsonToken token = in.currentToken();
    if (token == JsonToken.VALUE_STRING) {
      return readText(in.getText(), into);
    } else if (token.isBoolean()) {
      return type == Primitive.BOOLEAN && appendValid(token == JsonToken.VALUE_TRUE ? 1 : 0, into);
    } else if (into instanceof DoubleBuilder doubles) {
      doubles.append(type == Primitive.FLOAT ? in.getFloatValue() : in.getDoubleValue());
      return true;
    } else if (type instanceof DecimalType decimal) {
      return appendDecimal(in.getText(), decimal, into);
    } else if (token != JsonToken.VALUE_NUMBER_INT
        || in.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
      return false;
    }
    long whole = in.getLongValue();
    if (type == Primitive.TIMESTAMP) {
      long micros = whole * Micros.PER_SECOND;
      return micros / Micros.PER_SECOND == whole && appendValid(micros, into);
    } else if (type.isIntegral() && Values.fits(type, whole)) {
      ((LongBuilder) into).append(whole);
      return true;
    }
    return false;
  }

  private boolean readText(String text, VectorBuilder into) {
    DataType type = into.type();
    if (type == Primitive.TIMESTAMP) {
      return appendValid(
          timestamps == null ? Timestamps.parse(text) : timestamps.parse(text), into);
    } else if (type == Primitive.TIMESTAMP_NTZ) {
      return appendValid(
          timestamps == null ? local(text.getBytes(UTF_8)) : timestamps.parseLocal(text), into);
    } else if (type instanceof IntervalType interval) {
      return appendValid(Intervals.parse(interval, text), into);
    } else if (type == Primitive.DATE) {
      return appendValid(dates == null ? Timestamps.parseDate(text) : dates.parseDate(text), into);
    } else if (type instanceof DecimalType decimal) {
      return appendDecimal(text.replace(",", ""), decimal, into);
    } else if (into instanceof DoubleBuilder doubles && NON_FINITE.containsKey(text)) {
      doubles.append(requireNonNull(NON_FINITE.get(text)));
      return true;
    } else if (type == Primitive.BINARY) {
      try {
        ((BytesBuilder) into).append(Base64.getDecoder().decode(text));
        return true;
      } catch (IllegalArgumentException notBase64) {
        return false;
      }
    }
    return false;
  }

  private static long local(byte[] text) {
    return Timestamps.namesZone(text, 0, text.length)
        ? Timestamps.INVALID
        : Timestamps.parseLocal(text, 0, text.length);
  }

  private static boolean appendValid(long value, VectorBuilder into) {
    if (value != Timestamps.INVALID) {
      ((LongBuilder) into).append(value);
    }
    return value != Timestamps.INVALID;
  }

  private static boolean appendDecimal(String text, DecimalType type, VectorBuilder into) {
    BigDecimal value = Numbers.parseDecimal(text, type);
    if (value != null) {
      into.appendValue(value);
    }
    return value != null;
  }

  /** The current value as compact JSON, with its fractions as doubles print. */
  static String respell(JsonParser in) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      out.copyCurrentStructure(in);
    }
    return text.toString();
  }

  private static void endWithNulls(StructBuilder struct) {
    for (int i = 0; i < ((StructType) struct.type()).size(); i++) {
      if (struct.field(i).size() == struct.size()) {
        struct.field(i).appendNull();
      }
    }
    struct.endRow();
  }

  private static Map<String, Integer> index(DataType struct) {
    Map<String, Integer> fields = new HashMap<>();
    List<String> names = ((StructType) struct).names();
    for (int i = 0; i < names.size(); i++) {
      fields.put(names.get(i), i);
    }
    return fields;
  }
}
