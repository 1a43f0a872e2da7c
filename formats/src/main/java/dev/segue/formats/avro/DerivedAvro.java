package dev.segue.formats.avro;

import dev.segue.formats.conversion.Conversions;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Writes the Avro schema of some columns. Each field may be null, and is by default. */
public final class DerivedAvro {
  private static final String NAME = "segue.Row";

  private DerivedAvro() {}

  /** Whether a schema was made here, and so may change with the columns. */
  public static boolean isDerived(String schemaJson) {
    return AvroSchemas.parse(schemaJson).getFullName().equals(NAME);
  }

  /** The schema's JSON. It throws if Avro cannot hold a column. */
  public static String of(StructType columns) {
    return schemaOf(columns, NAME).toString();
  }

  /** A record's name follows from its path, so that it stays the same when columns come and go. */
  private static Schema schemaOf(DataType type, String name) {
    if (type instanceof StructType struct) {
      return Schema.createRecord(
          name,
          null,
          null,
          false,
          struct.fields().stream().map(field -> fieldOf(field, name)).toList());
    } else if (type instanceof ArrayType array) {
      return Schema.createArray(nullable(array.element(), name));
    } else if (type instanceof MapType map) {
      if (map.key() != Primitive.STRING) {
        throw new SegueException(
            "the keys of an Avro map are strings, so it cannot hold " + map + ". Cast it");
      }
      return Schema.createMap(nullable(map.value(), name));
    } else if (type instanceof DecimalType decimal) {
      return LogicalTypes.decimal(decimal.precision(), decimal.scale())
          .addToSchema(Schema.create(Schema.Type.BYTES));
    } else if (type instanceof IntervalType interval) {
      Schema number = schemaOf(Conversions.storageOf(interval), name);
      number.addProp(AvroSchemas.SPARK_TYPE, interval.toString());
      return number;
    }
    return switch ((Primitive) type) {
      case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
      case TINYINT, SMALLINT, INT -> Schema.create(Schema.Type.INT);
      case BIGINT -> Schema.create(Schema.Type.LONG);
      case FLOAT -> Schema.create(Schema.Type.FLOAT);
      case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
      case BINARY -> Schema.create(Schema.Type.BYTES);
      case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
      case TIMESTAMP -> LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case TIMESTAMP_NTZ ->
          LogicalTypes.localTimestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
      default -> Schema.create(Schema.Type.STRING);
    };
  }

  private static Schema.Field fieldOf(Field column, String record) {
    if (!Field.quote(column.name()).equals(column.name())) {
      throw new SegueException(
          "`"
              + column.name()
              + "` is no name for an Avro field. Rename it, with only letters, digits and `_`");
    }
    return new Schema.Field(
        column.name(),
        nullable(column.type(), record + ".Of_" + column.name()),
        null,
        JsonProperties.NULL_VALUE);
  }

  private static Schema nullable(DataType type, String name) {
    return Schema.createUnion(Schema.create(Schema.Type.NULL), schemaOf(type, name));
  }
}
