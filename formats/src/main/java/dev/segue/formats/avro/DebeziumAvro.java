package dev.segue.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.segue.formats.debezium.ConnectType;
import dev.segue.formats.debezium.DebeziumRows;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.error.Limits;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads Debezium's events from single Avro records, each of which may have another schema. It is
 * for one thread.
 */
public final class DebeziumAvro {
  private static final int MOST_SCHEMAS = 1024;

  private final AvroInput in = new AvroInput();
  private final Map<String, Envelope> envelopes = new HashMap<>();

  private record Envelope(Schema schema, ConnectType type) {
    static Envelope parse(String schemaJson) {
      Schema schema = AvroSchemas.parse(schemaJson);
      return new Envelope(schema, new Unfolding().typeOf(schema, 1));
    }
  }

  /** The columns of the table whose events have a schema. */
  public static StructType columnsOf(String schemaJson) {
    return Envelope.parse(schemaJson).type().tableColumns();
  }

  /** Adds an event's rows. Returns null, or else what is wrong with the record or its schema. */
  public @Nullable String decode(
      String schemaJson,
      byte[] bytes,
      int start,
      int length,
      DebeziumRows.Link link,
      DebeziumRows rows) {
    if (envelopes.size() == MOST_SCHEMAS) {
      envelopes.clear();
    }
    in.reset(bytes, start, length);
    in.startRecord();
    Envelope envelope;
    Object event;
    try {
      envelope = envelopes.computeIfAbsent(schemaJson, Envelope::parse);
      event = valueOf(envelope.schema(), true);
    } catch (AvroInput.MalformedException e) {
      return AvroDecoder.mismatch(e.detail());
    } catch (SegueException e) {
      return e.detail();
    }
    if (in.remaining() > 0) {
      return AvroDecoder.mismatch(in.remaining() + " bytes follow the end of the record");
    }
    return event == null
        ? null
        : rows.add(event instanceof Map<?, ?> parts ? parts : Map.of(), envelope.type(), link);
  }

  private @Nullable Object valueOf(Schema schema, boolean isEnvelope) {
    return switch (schema.getType()) {
      case NULL -> null;
      case BOOLEAN -> in.array()[in.take(1)] != 0;
      case INT, LONG -> in.readLong();
      case FLOAT -> Float.intBitsToFloat(LittleEndian.readInt(in.array(), in.take(Float.BYTES)));
      case DOUBLE ->
          Double.longBitsToDouble(LittleEndian.readLong(in.array(), in.take(Double.BYTES)));
      case STRING -> text();
      case BYTES -> bytes(in.readLong());
      case FIXED -> bytes(schema.getFixedSize());
      case ENUM -> schema.getEnumSymbols().get(in.readIndex(schema.getEnumSymbols().size()));
      case UNION ->
          valueOf(schema.getTypes().get(in.readIndex(schema.getTypes().size())), isEnvelope);
      case ARRAY, MAP -> items(schema);
      case RECORD -> fields(schema, isEnvelope);
    };
  }

  private Map<String, @Nullable Object> fields(Schema record, boolean isEnvelope) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (Schema.Field field : record.getFields()) {
      if (isEnvelope && !DebeziumRows.PARTS.contains(field.name())) {
        in.skip(field.schema(), 1);
      } else {
        fields.put(field.name(), valueOf(field.schema(), false));
      }
    }
    return fields;
  }

  private Object items(Schema schema) {
    boolean isMap = schema.getType() == Schema.Type.MAP;
    List<@Nullable Object> elements = new ArrayList<>();
    Map<String, @Nullable Object> entries = new LinkedHashMap<>();
    for (long count = in.readItemCount();
        count > 0;
        count = count > 1 ? count - 1 : in.readItemCount()) {
      int start = in.position();
      if (isMap) {
        entries.put(text(), valueOf(schema.getValueType(), false));
      } else {
        elements.add(valueOf(schema.getElementType(), false));
      }
      in.endItem(start);
    }
    return isMap ? entries : elements;
  }

  private String text() {
    long length = in.readLong();
    return new String(in.array(), in.take(length), (int) length, UTF_8);
  }

  private byte[] bytes(long length) {
    int start = in.take(length);
    return Arrays.copyOfRange(in.array(), start, start + (int) length);
  }

  /**
   * Finds one schema's type. Named types can be reused, so a short schema may unfold into a huge or
   * endless one.
   */
  private static final class Unfolding {
    private static final int MOST_PARTS = 100_000;

    private int partCount;

    ConnectType typeOf(Schema written, int depth) {
      if (depth > Limits.NESTING_LEVELS || ++partCount > MOST_PARTS) {
        throw new SegueException(
            "the Avro schema passes the limit of "
                + Limits.NESTING_LEVELS
                + " levels of nesting or "
                + MOST_PARTS
                + " fields. It may be recursive, which that of Debezium's events is not.");
      }
      List<Schema> branches = AvroSchemas.branches(written);
      if (branches.size() != 1) {
        branches.forEach(branch -> typeOf(branch, depth + 1));
        return ConnectType.UNKNOWN;
      }
      Schema schema = branches.get(0);
      Map<String, ConnectType> parts = new LinkedHashMap<>();
      switch (schema.getType()) {
        case RECORD ->
            schema
                .getFields()
                .forEach(field -> parts.put(field.name(), typeOf(field.schema(), depth + 1)));
        case ARRAY -> parts.put(ConnectType.ITEMS, typeOf(schema.getElementType(), depth + 1));
        case MAP -> parts.put(ConnectType.VALUES, typeOf(schema.getValueType(), depth + 1));
        default -> {}
      }
      if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
        return new ConnectType(
            Primitive.BINARY,
            ConnectType.DECIMAL,
            Math.min(decimal.getPrecision(), DecimalType.MAX_PRECISION),
            decimal.getScale(),
            parts);
      }
      String logical = schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
      return ConnectType.of(
          AvroSchemas.scalar(schema),
          requireNonNullElse(schema.getProp("connect.name"), connectNameOf(logical)),
          schema.getObjectProp("connect.parameters"),
          parts);
    }
  }

  private static String connectNameOf(String logicalType) {
    String unit =
        logicalType.endsWith("micros") ? "Micro" : logicalType.endsWith("nanos") ? "Nano" : "";
    String kind =
        logicalType.contains("timestamp")
            ? "Timestamp"
            : logicalType.startsWith("time") ? "Time" : "Date";
    return logicalType.equals("date") || logicalType.contains("time")
        ? "io.debezium.time." + unit + kind
        : "";
  }
}
