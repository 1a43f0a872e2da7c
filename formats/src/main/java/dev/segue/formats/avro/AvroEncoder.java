package dev.segue.formats.avro;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Encodes values of one type as single Avro records. A struct's fields match a record's by name.
 */
public final class AvroEncoder {
  @FunctionalInterface
  private interface Writer {
    void write(Vector values, int row, ByteWriter out);
  }

  private final DataType valueType;
  private final Writer writer;

  /**
   * Plans the encoding.
   *
   * @param schemaJson null for the schema that Spark derives from the type
   * @throws SegueException if the schema cannot hold the type
   */
  public AvroEncoder(DataType type, @Nullable String schemaJson) {
    valueType = type;
    writer =
        plan(
            type,
            schemaJson != null
                ? AvroSchemas.parse(schemaJson)
                : type instanceof StructType ? derive(type) : nullable(type),
            "the value");
  }

  /** Writes a value, and gives null or what is wrong with it. */
  public @Nullable String encode(Vector values, int row, ByteWriter out) {
    try {
      writer.write(values, row, out);
      return null;
    } catch (SegueException e) {
      return e.detail();
    }
  }

  /** Writes a batch's row as a struct, or throws if the schema cannot hold one of its values. */
  public void writeRow(Batch batch, int row, ByteWriter out) {
    writer.write(new StructVector(valueType, batch.size(), batch.columns(), null), row, out);
  }

  private static Schema nullable(DataType type) {
    Schema nothing = Schema.create(Schema.Type.NULL);
    return type == Primitive.VOID ? nothing : Schema.createUnion(derive(type), nothing);
  }

  /**
   * Names are not part of the bytes, so a record's fields are numbered, and have their names as
   * aliases.
   */
  private static Schema derive(DataType type) {
    if (type instanceof StructType struct) {
      List<Schema.Field> fields = new ArrayList<>();
      for (Field each : struct.fields()) {
        Schema.Field field = new Schema.Field("_" + fields.size(), nullable(each.type()));
        field.addAlias(each.name());
        fields.add(field);
      }
      return Schema.createRecord("record", null, null, false, fields);
    } else if (type instanceof ArrayType array) {
      return Schema.createArray(nullable(array.element()));
    } else if (type instanceof MapType map) {
      return Schema.createMap(nullable(map.value()));
    } else if (type instanceof DecimalType decimal) {
      int size = BigInteger.TEN.pow(decimal.precision()).bitLength() / Byte.SIZE + 1;
      return LogicalTypes.decimal(decimal.precision(), decimal.scale())
          .addToSchema(Schema.createFixed("decimal", null, null, size));
    } else if (type.isTimestamp()) {
      return LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
    }
    // An int and a long have the same bytes, as have a string and binary.
    return Schema.create(
        type == Primitive.BOOLEAN
            ? Schema.Type.BOOLEAN
            : type == Primitive.FLOAT
                ? Schema.Type.FLOAT
                : type == Primitive.DOUBLE
                    ? Schema.Type.DOUBLE
                    : Values.isBytes(type) ? Schema.Type.BYTES : Schema.Type.LONG);
  }

  private static Writer plan(DataType type, Schema schema, String name) {
    List<Schema> branches = schema.isUnion() ? schema.getTypes() : List.of(schema);
    int nullBranch = branches.stream().map(Schema::getType).toList().indexOf(Schema.Type.NULL);
    Writer present =
        schema.isUnion() ? planUnion(type, schema, name) : planPlain(type, schema, name);
    if (present == null && (type != Primitive.VOID || nullBranch < 0)) {
      throw new SegueException(
          name + " is " + type + ", which the Avro type `" + schema.getName() + "` cannot hold");
    }
    return (values, row, out) -> {
      if (present != null && !values.isNull(row)) {
        present.write(values, row, out);
      } else if (nullBranch < 0) {
        throw new SegueException(name + " is null, which its Avro type does not allow");
      } else if (schema.isUnion()) {
        out.writeZigZag(nullBranch);
      }
    };
  }

  private static @Nullable Writer planUnion(DataType type, Schema union, String name) {
    List<Schema> members = AvroSchemas.branches(union);
    if (AvroSchemas.hasMembers(union)
        && type instanceof StructType struct
        && struct.size() == members.size()
        && struct.name(0).equals(AvroSchemas.memberName(0))) {
      List<Writer> writers =
          IntStream.range(0, struct.size())
              .mapToObj(
                  i -> branch(union, members.get(i), plan(struct.type(i), members.get(i), name)))
              .toList();
      return (values, row, out) -> {
        List<Vector> fields = ((StructVector) values).fields();
        int chosen =
            IntStream.range(0, fields.size())
                .filter(i -> !fields.get(i).isNull(row))
                .findFirst()
                .orElseThrow(() -> new SegueException(name + " has no member that is not null"));
        writers.get(chosen).write(fields.get(chosen), row, out);
      };
    }
    // A branch of the value's own type comes before one that merely holds it.
    for (Schema member :
        members.stream()
            .sorted(Comparator.comparing(each -> !type.equals(AvroSchemas.scalar(each))))
            .toList()) {
      Writer writer = planPlain(type, member, name);
      if (writer != null) {
        return branch(union, member, writer);
      }
    }
    return null;
  }

  private static Writer branch(Schema union, Schema member, Writer writer) {
    int index = union.getTypes().indexOf(member);
    return (values, row, out) -> {
      out.writeZigZag(index);
      writer.write(values, row, out);
    };
  }

  private static @Nullable Writer planPlain(DataType type, Schema schema, String name) {
    if (type instanceof DecimalType decimal) {
      return schema.getLogicalType() instanceof LogicalTypes.Decimal wanted
              && wanted.getScale() >= decimal.scale()
          ? planDecimal(schema, wanted, name)
          : null;
    }
    return switch (schema.getType()) {
      case BOOLEAN ->
          type == Primitive.BOOLEAN
              ? (values, row, out) -> out.writeByte((int) stored(values, row))
              : null;
      case INT, LONG -> planWhole(type, schema, name);
      case FLOAT ->
          type == Primitive.FLOAT
              ? (values, row, out) ->
                  out.writeInt(
                      Float.floatToRawIntBits((float) ((DoubleVector) values).values()[row]))
              : null;
      case DOUBLE ->
          type.isFloating()
              ? (values, row, out) -> out.writeDouble(((DoubleVector) values).values()[row])
              : null;
      case STRING, BYTES -> Values.isBytes(type) ? AvroEncoder::writeSized : null;
      case ENUM -> type == Primitive.STRING ? planEnum(schema, name) : null;
      case FIXED -> type == Primitive.BINARY ? planFixed(schema, name) : null;
      case ARRAY ->
          type instanceof ArrayType array
              ? planArray(plan(array.element(), schema.getElementType(), "an element of " + name))
              : null;
      case MAP ->
          type instanceof MapType map && map.key() == Primitive.STRING
              ? planMap(plan(map.value(), schema.getValueType(), "a value of " + name))
              : null;
      case RECORD -> type instanceof StructType struct ? planRecord(struct, schema) : null;
      case NULL, UNION -> null;
    };
  }

  private static @Nullable Writer planWhole(DataType type, Schema schema, String name) {
    if (!Values.isLong(type) || type == Primitive.BOOLEAN) {
      return null;
    }
    String meaning =
        schema.getLogicalType() == null ? "timestamp-millis" : schema.getLogicalType().getName();
    if (type == Primitive.DATE && schema.getLogicalType() != null && !meaning.equals("date")) {
      return null;
    }
    boolean narrow = schema.getType() == Schema.Type.INT;
    if (type.isTimestamp()) {
      return narrow
          ? null
          : meaning.endsWith("timestamp-micros")
              ? (values, row, out) -> out.writeZigZag(stored(values, row))
              : meaning.endsWith("timestamp-millis")
                  ? (values, row, out) -> out.writeZigZag(Math.floorDiv(stored(values, row), 1000))
                  : null;
    }
    return (values, row, out) -> {
      if (narrow && !Values.fits(Primitive.INT, stored(values, row))) {
        throw new SegueException(name + " overflows Avro's int");
      }
      out.writeZigZag(stored(values, row));
    };
  }

  private static Writer planDecimal(Schema schema, LogicalTypes.Decimal wanted, String name) {
    return (values, row, out) -> {
      BigDecimal value =
          ((BigDecimal) requireNonNull(values.value(row))).setScale(wanted.getScale());
      if (value.precision() > wanted.getPrecision()) {
        throw new SegueException(name + " has more than " + wanted.getPrecision() + " digits");
      }
      byte[] digits = value.unscaledValue().toByteArray();
      if (schema.getType() == Schema.Type.BYTES) {
        out.writeZigZag(digits.length);
      } else {
        for (int i = digits.length; i < schema.getFixedSize(); i++) {
          out.writeByte(value.signum() < 0 ? -1 : 0);
        }
      }
      out.write(digits);
    };
  }

  private static Writer planEnum(Schema schema, String name) {
    return (values, row, out) -> {
      String symbol = ((BytesVector) values).string(row);
      if (!schema.hasEnumSymbol(symbol)) {
        throw new SegueException(name + " is not one of " + schema.getEnumSymbols());
      }
      out.writeZigZag(schema.getEnumOrdinal(symbol));
    };
  }

  private static Writer planFixed(Schema schema, String name) {
    return (values, row, out) -> {
      byte[] bytes = ((BytesVector) values).copyBytes(row);
      if (bytes.length != schema.getFixedSize()) {
        throw new SegueException(name + " must have " + schema.getFixedSize() + " bytes");
      }
      out.write(bytes);
    };
  }

  private static Writer planArray(Writer element) {
    return (values, row, out) -> {
      ArrayVector array = (ArrayVector) values;
      writeBlock(array.offsets(), row, out, i -> element.write(array.elements(), i, out));
    };
  }

  private static Writer planMap(Writer value) {
    return (values, row, out) -> {
      MapVector map = (MapVector) values;
      writeBlock(
          map.offsets(),
          row,
          out,
          i -> {
            writeSized(map.keys(), i, out);
            value.write(map.values(), i, out);
          });
    };
  }

  private static Writer planRecord(StructType struct, Schema record) {
    List<Writer> writers = new ArrayList<>();
    BitSet written = new BitSet();
    for (Schema.Field field : record.getFields()) {
      int index =
          Stream.concat(field.aliases().stream(), Stream.of(field.name()))
              .mapToInt(struct::find)
              .filter(found -> found >= 0)
              .findFirst()
              .orElse(-1);
      byte[] fallback = index < 0 ? Defaults.encode(field) : null;
      if (fallback != null) {
        writers.add((values, row, out) -> out.write(fallback));
        continue;
      } else if (index < 0 && !field.schema().isNullable()) {
        throw new SegueException("the struct lacks the schema's field `" + field.name() + "`");
      }
      Writer writer =
          plan(
              index < 0 ? Primitive.VOID : struct.type(index),
              field.schema(),
              "the field `" + (index < 0 ? field.name() : struct.name(index)) + "`");
      writers.add(
          (values, row, out) ->
              writer.write(
                  index < 0 ? new NullVector(row + 1) : ((StructVector) values).fields().get(index),
                  row,
                  out));
      if (index >= 0) {
        written.set(index);
      }
    }
    if (written.cardinality() < struct.size()) {
      throw new SegueException(
          "the schema lacks the field `" + struct.name(written.nextClearBit(0)) + "`");
    }
    return (values, row, out) -> writers.forEach(writer -> writer.write(values, row, out));
  }

  private static void writeBlock(int[] offsets, int row, ByteWriter out, IntConsumer item) {
    if (offsets[row + 1] > offsets[row]) {
      out.writeZigZag(offsets[row + 1] - offsets[row]);
      IntStream.range(offsets[row], offsets[row + 1]).forEach(item);
    }
    out.writeZigZag(0);
  }

  private static void writeSized(Vector values, int row, ByteWriter out) {
    BytesVector bytes = (BytesVector) values;
    out.writeZigZag(bytes.length(row));
    out.write(bytes.data(), bytes.start(row), bytes.length(row));
  }

  private static long stored(Vector values, int row) {
    return ((LongVector) values).values()[row];
  }
}
