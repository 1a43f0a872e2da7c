package dev.segue.formats.json;

import dev.segue.formats.text.ExactDoubles;
import dev.segue.formats.text.InferredColumns;
import dev.segue.formats.text.TypeCandidates;
import dev.segue.formats.time.TimeParser;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of value seen at one path in a sample of records, from which its type is inferred.
 * Mixed kinds give a string.
 */
final class JsonShape {
  /** An object with more names than this is a map. */
  private static final int MOST_STRUCT_FIELDS = 1000;

  private final TypeCandidates scalars = new TypeCandidates();
  private final Map<String, JsonShape> fields = new LinkedHashMap<>();
  private final Map<String, JsonShape> fieldsBySpelling = new HashMap<>();
  private final Map<String, JsonShape> fieldsInLowerCase = new HashMap<>();
  private final TimeParser times;
  private @Nullable JsonShape elements;
  private long objects;
  private long lastParentObject;

  JsonShape(TimeParser times) {
    this.times = times;
  }

  /** Adds the record at a scanner's position. A malformed one throws before anything is added. */
  void observeRecord(JsonScanner in) {
    int start = in.position;
    JsonRecords.skipRecord(in);
    in.position = start;
    observeObject(in, InferredColumns.MOST);
  }

  /** The columns of the records observed. */
  StructType columns() {
    InferredColumns.check(fields.size());
    List<Field> columns = new ArrayList<>();
    fields.forEach((name, shape) -> columns.add(new Field(name, shape.type())));
    return new StructType(columns);
  }

  private DataType type() {
    if (!scalars.isUnseen()) {
      return objects == 0 && elements == null ? scalars.type() : Primitive.STRING;
    }
    if (elements != null) {
      return objects == 0 ? new ArrayType(elements.type()) : Primitive.STRING;
    }
    if (fields.size() > MOST_STRUCT_FIELDS) {
      return new MapType(Primitive.STRING, Primitive.STRING);
    }
    return fields.isEmpty() ? Primitive.STRING : columns();
  }

  private void observe(JsonScanner in) {
    int first = in.peek();
    if (first == 'n' || scalars.isText()) {
      in.skipValue(0);
    } else if (first == '{') {
      observeObject(in, MOST_STRUCT_FIELDS);
    } else if (first == '[') {
      if (elements == null) {
        elements = new JsonShape(times);
      }
      for (boolean more = in.enter(']'); more; more = in.proceed(']')) {
        elements.observe(in);
      }
    } else if (first == '"') {
      in.scanString();
      scalars.retain(scalars.fittingTimes(in.text, in.textStart, in.textLength, times));
    } else if (first == 't' || first == 'f') {
      in.skipValue(0);
      scalars.retain(TypeCandidates.BOOLEAN);
    } else {
      scalars.retain(scanNumber(in));
    }
  }

  private int scanNumber(JsonScanner in) {
    int start = in.position;
    in.scanNumber();
    if (in.simple && in.position - start <= ExactDoubles.ALWAYS_KEPT_DIGITS) {
      return TypeCandidates.DOUBLE | (in.scale == 0 ? TypeCandidates.WHOLE : 0);
    }
    boolean isFinite = in.bytes[in.position - 1] <= '9';
    return isFinite
        ? scalars.fittingNumbers(in.bytes, start, in.position - start)
        : TypeCandidates.DOUBLE;
  }

  private void observeObject(JsonScanner in, int mostFields) {
    objects++;
    for (boolean more = in.enter('}'); more; more = in.proceed('}')) {
      in.scanName();
      if (fields.size() > mostFields) {
        in.skipValue(0);
      } else {
        field(in.textAsString()).observe(in);
      }
    }
  }

  /** Names that differ in letter case are one field, unless one object has both. */
  private JsonShape field(String name) {
    JsonShape field = fieldsBySpelling.get(name);
    if (field == null) {
      String lower = name.toLowerCase(Locale.ROOT);
      field = fieldsInLowerCase.get(lower);
      if (field == null || field.lastParentObject == objects) {
        field = new JsonShape(times);
        fields.put(name, field);
        fieldsInLowerCase.putIfAbsent(lower, field);
        fieldsBySpelling.put(name, field);
      }
    }
    field.lastParentObject = objects;
    return field;
  }
}
