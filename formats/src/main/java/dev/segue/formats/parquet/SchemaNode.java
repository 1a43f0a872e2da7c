package dev.segue.formats.parquet;

import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** A field of a file, with the layouts of lists and maps resolved. */
public sealed interface SchemaNode {
  /** Its type, in which {@code void} stands for any part that is unsupported. */
  DataType type();

  /** Why it cannot be read whole, if so. */
  @Nullable String problem();

  /**
   * A stored column.
   *
   * @param column the position of its chunk in each row group
   * @param width the bytes of one value, or 0 for booleans and values of varying length
   * @param scale the digits after the point that its type does not state: of a decimal that is too
   *     wide, or of a duration's seconds
   */
  record Leaf(
      FieldLevels place,
      int column,
      Type physical,
      int width,
      LogicalMapping meaning,
      DataType type,
      LegacyCalendar calendar,
      int scale)
      implements SchemaNode {
    /** This column with another reading of its values. */
    Leaf as(LogicalMapping otherMeaning, DataType otherType, int otherScale) {
      return new Leaf(
          place, column, physical, width, otherMeaning, otherType, calendar, otherScale);
    }

    /**
     * This column for a reader of some type. A duration is a count, but microseconds for an
     * interval.
     */
    public Leaf toward(DataType wanted) {
      return meaning == LogicalMapping.DURATION && IntervalType.isDayTime(wanted)
          ? as(LogicalMapping.DURATION_IN_MICROS, type, scale)
          : this;
    }

    /** Turns freshly decoded values into those of the column's type, perhaps in place. */
    public Vector interpret(Vector stored) {
      Vector values = meaning.apply(stored, type, scale);
      return calendar.covers(physical, type) ? LegacyCalendar.rebase((LongVector) values) : values;
    }

    @Override
    public @Nullable String problem() {
      return null;
    }
  }

  /**
   * A group of fields.
   *
   * @param ids each field's id, or {@link FieldMapping#NO_ID}
   */
  record Struct(FieldLevels place, List<SchemaNode> fields, StructType type, List<Integer> ids)
      implements SchemaNode {
    @Override
    public @Nullable String problem() {
      return fields.stream()
          .map(SchemaNode::problem)
          .filter(Objects::nonNull)
          .findFirst()
          .orElse(null);
    }
  }

  record Repeated(FieldLevels place, SchemaNode element) implements SchemaNode {
    @Override
    public DataType type() {
      return new ArrayType(element.type());
    }

    @Override
    public @Nullable String problem() {
      return element.problem();
    }
  }

  record Keyed(FieldLevels place, SchemaNode key, SchemaNode value) implements SchemaNode {
    @Override
    public DataType type() {
      return new MapType(key.type(), value.type());
    }

    @Override
    public @Nullable String problem() {
      return key.problem() != null ? key.problem() : value.problem();
    }
  }

  /** A field that Segue has no type for; {@code kind} is the Parquet type's name. */
  record Unsupported(String kind) implements SchemaNode {
    @Override
    public DataType type() {
      return Primitive.VOID;
    }

    @Override
    public String problem() {
      return "the Parquet type " + kind + " is not supported";
    }
  }
}
