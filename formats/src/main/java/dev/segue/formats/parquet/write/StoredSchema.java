package dev.segue.formats.parquet.write;

import dev.segue.formats.conversion.Conversions;
import dev.segue.formats.conversion.SparkTypes;
import dev.segue.formats.parquet.FieldLevels;
import dev.segue.formats.parquet.FieldMapping;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * A schema in Parquet's form: its elements for the footer, and its leaf columns in depth-first
 * order.
 */
final class StoredSchema {
  static final int WIDE_DECIMAL_BYTES = 16;
  private static final int MOST_DIGITS_IN_INT = 9;

  private final List<SchemaElement> elements = new ArrayList<>();
  private final List<Column> columns = new ArrayList<>();
  private final StructType schema;

  /** One stored column. */
  record Column(List<String> path, DataType type, Type physical, FieldLevels place) {}

  /** Gives the fields the ids of their mappings, if there are any. */
  StoredSchema(StructType schema, List<FieldMapping> ids) {
    this.schema = schema;
    elements.add(new SchemaElement("schema").setNum_children(schema.size()));
    addFields(List.of(), schema, ids, FieldLevels.ROOT);
  }

  List<SchemaElement> elements() {
    return elements;
  }

  /** What the footer must say beside the elements, or null. */
  @Nullable List<KeyValue> notes() {
    return SparkTypes.needsNote(schema)
        ? List.of(new KeyValue(SparkTypes.PARQUET_KEY).setValue(SparkTypes.toJson(schema)))
        : null;
  }

  List<Column> columns() {
    return columns;
  }

  private void addFields(
      List<String> parent, StructType struct, List<FieldMapping> ids, FieldLevels place) {
    for (int i = 0; i < struct.size(); i++) {
      add(
          child(parent, struct.name(i)),
          struct.type(i),
          at(ids, i),
          FieldRepetitionType.OPTIONAL,
          place.optional());
    }
  }

  private void add(
      List<String> path,
      DataType type,
      @Nullable FieldMapping mapping,
      FieldRepetitionType repetition,
      FieldLevels place) {
    SchemaElement element = element(path, repetition);
    List<FieldMapping> ids = mapping == null ? List.of() : mapping.children();
    if (mapping != null && mapping.id() != FieldMapping.NO_ID) {
      element.setField_id(mapping.id());
    }
    if (type instanceof StructType struct) {
      element.setNum_children(struct.size());
      addFields(path, struct, ids, place);
    } else if (type instanceof ArrayType array) {
      element
          .setNum_children(1)
          .setConverted_type(ConvertedType.LIST)
          .setLogicalType(LogicalType.LIST(new ListType()));
      List<String> list = child(path, "list");
      element(list, FieldRepetitionType.REPEATED).setNum_children(1);
      add(
          child(list, "element"),
          array.element(),
          at(ids, 0),
          FieldRepetitionType.OPTIONAL,
          place.repeated().optional());
    } else if (type instanceof MapType map) {
      element
          .setNum_children(1)
          .setConverted_type(ConvertedType.MAP)
          .setLogicalType(LogicalType.MAP(new org.apache.parquet.format.MapType()));
      List<String> entry = child(path, "key_value");
      element(entry, FieldRepetitionType.REPEATED).setNum_children(2);
      add(
          child(entry, "key"),
          map.key(),
          at(ids, 0),
          FieldRepetitionType.REQUIRED,
          place.repeated());
      add(
          child(entry, "value"),
          map.value(),
          at(ids, 1),
          FieldRepetitionType.OPTIONAL,
          place.repeated().optional());
    } else {
      SchemaElement typed =
          type instanceof DecimalType decimal
              ? decimal(element, decimal)
              : primitive(
                  element,
                  (Primitive)
                      (type instanceof IntervalType interval
                          ? Conversions.storageOf(interval)
                          : type));
      columns.add(new Column(path, type, typed.getType(), place));
    }
  }

  private static @Nullable FieldMapping at(List<FieldMapping> ids, int index) {
    return ids.isEmpty() ? null : ids.get(index);
  }

  private SchemaElement element(List<String> path, FieldRepetitionType repetition) {
    SchemaElement element =
        new SchemaElement(path.get(path.size() - 1)).setRepetition_type(repetition);
    elements.add(element);
    return element;
  }

  private static SchemaElement primitive(SchemaElement element, Primitive type) {
    return switch (type) {
      case VOID -> element.setType(Type.INT32).setLogicalType(LogicalType.UNKNOWN(new NullType()));
      case BOOLEAN -> element.setType(Type.BOOLEAN);
      case TINYINT ->
          element
              .setType(Type.INT32)
              .setConverted_type(ConvertedType.INT_8)
              .setLogicalType(LogicalType.INTEGER(new IntType((byte) 8, true)));
      case SMALLINT ->
          element
              .setType(Type.INT32)
              .setConverted_type(ConvertedType.INT_16)
              .setLogicalType(LogicalType.INTEGER(new IntType((byte) 16, true)));
      case INT -> element.setType(Type.INT32);
      case BIGINT -> element.setType(Type.INT64);
      case FLOAT -> element.setType(Type.FLOAT);
      case DOUBLE -> element.setType(Type.DOUBLE);
      case STRING ->
          element
              .setType(Type.BYTE_ARRAY)
              .setConverted_type(ConvertedType.UTF8)
              .setLogicalType(LogicalType.STRING(new StringType()));
      case BINARY -> element.setType(Type.BYTE_ARRAY);
      case DATE ->
          element
              .setType(Type.INT32)
              .setConverted_type(ConvertedType.DATE)
              .setLogicalType(LogicalType.DATE(new DateType()));
      case TIMESTAMP, TIMESTAMP_NTZ ->
          element
              .setType(Type.INT64)
              .setConverted_type(ConvertedType.TIMESTAMP_MICROS)
              .setLogicalType(
                  LogicalType.TIMESTAMP(
                      new TimestampType(
                          type == Primitive.TIMESTAMP, TimeUnit.MICROS(new MicroSeconds()))));
    };
  }

  private static SchemaElement decimal(SchemaElement element, DecimalType type) {
    if (type.isCompact()) {
      element.setType(type.precision() <= MOST_DIGITS_IN_INT ? Type.INT32 : Type.INT64);
    } else {
      element.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(WIDE_DECIMAL_BYTES);
    }
    return element
        .setConverted_type(ConvertedType.DECIMAL)
        .setPrecision(type.precision())
        .setScale(type.scale())
        .setLogicalType(
            LogicalType.DECIMAL(
                new org.apache.parquet.format.DecimalType(type.scale(), type.precision())));
  }

  private static List<String> child(List<String> parent, String name) {
    List<String> path = new ArrayList<>(parent);
    path.add(name);
    return path;
  }
}
