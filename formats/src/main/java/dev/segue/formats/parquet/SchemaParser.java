package dev.segue.formats.parquet;

import dev.segue.spi.error.Limits;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * Turns a footer's flat list of schema elements into a tree, by the format's compatibility rules.
 */
final class SchemaParser {
  /** A list or map takes two levels of groups. */
  private static final int DEEPEST_GROUP = 2 * Limits.NESTING_LEVELS + 1;

  private final Iterator<SchemaElement> elements;
  private final LegacyCalendar calendar;
  private final Map<Integer, Integer> durationScales;
  private int columns;

  private record Element(SchemaElement stored, List<Element> children, int column) {
    boolean isRepeated() {
      return stored.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    boolean isGroup() {
      return column < 0;
    }
  }

  SchemaParser(FileMetaData footer) {
    elements = footer.getSchema().iterator();
    durationScales = ArrowDurations.scalesByColumn(footer);
    calendar = LegacyCalendar.of(footer.getKey_value_metadata());
  }

  SchemaNode.Struct parse() {
    Element root = next(0);
    FileChecks.require(!elements.hasNext(), "its schema has fields outside the root");
    return struct(root, FieldLevels.ROOT);
  }

  /** The number of stored columns, once parsed. */
  int columns() {
    return columns;
  }

  private Element next(int depth) {
    FileChecks.require(elements.hasNext(), "its schema ends early");
    if (depth > DEEPEST_GROUP) {
      throw new SegueException(
          "the schema passes the limit of " + Limits.NESTING_LEVELS + " levels of nesting.");
    }
    SchemaElement stored = elements.next();
    if (depth > 0 && stored.getNum_children() == 0 && stored.isSetType()) {
      return new Element(stored, List.of(), columns++);
    }
    List<Element> children = new ArrayList<>();
    for (int i = 0; i < stored.getNum_children(); i++) {
      children.add(next(depth + 1));
    }
    return new Element(stored, children, -1);
  }

  private SchemaNode field(Element element, FieldLevels parent) {
    if (element.isRepeated()) {
      return new SchemaNode.Repeated(parent, content(element, parent.repeated()));
    }
    boolean required = element.stored().getRepetition_type() == FieldRepetitionType.REQUIRED;
    return content(element, required ? parent : parent.optional());
  }

  private SchemaNode content(Element element, FieldLevels place) {
    SchemaElement stored = element.stored();
    if (!element.isGroup()) {
      SchemaNode node = new LeafTypes(stored, element.column(), place, calendar).resolve();
      Integer scale = durationScales.get(element.column());
      return scale != null
              && node instanceof SchemaNode.Leaf leaf
              && leaf.physical() == Type.INT64
              && leaf.type() == Primitive.BIGINT
          ? leaf.as(LogicalMapping.DURATION, leaf.type(), scale)
          : node;
    }
    if (element.children().isEmpty()) {
      return new SchemaNode.Unsupported("of a group without fields");
    }
    ConvertedType converted = stored.getConverted_type();
    boolean annotated = stored.isSetLogicalType();
    if (converted == ConvertedType.LIST || (annotated && stored.getLogicalType().isSetLIST())) {
      return list(element, place);
    }
    if (converted == ConvertedType.MAP
        || (annotated && stored.getLogicalType().isSetMAP())
        || (converted == ConvertedType.MAP_KEY_VALUE && wrapsRepeated(element))) {
      return map(element, place);
    }
    if (annotated && stored.getLogicalType().isSetVARIANT()) {
      return new SchemaNode.Unsupported("VARIANT");
    }
    return struct(element, place);
  }

  private SchemaNode.Struct struct(Element group, FieldLevels place) {
    List<SchemaNode> nodes = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    List<Integer> ids = new ArrayList<>();
    for (Element child : group.children()) {
      SchemaNode node = field(child, place);
      nodes.add(node);
      ids.add(child.stored().isSetField_id() ? child.stored().getField_id() : FieldMapping.NO_ID);
      fields.add(new Field(child.stored().getName(), node.type()));
    }
    return new SchemaNode.Struct(place, nodes, new StructType(fields), ids);
  }

  private SchemaNode list(Element list, FieldLevels place) {
    if (!wrapsRepeated(list)) {
      return new SchemaNode.Unsupported("LIST without one repeated field");
    }
    Element repeated = list.children().get(0);
    String name = repeated.stored().getName();
    boolean twoLevels =
        repeated.children().size() != 1
            || wrapsRepeated(repeated)
            || name.equals("array")
            || name.equals(list.stored().getName() + "_tuple");
    return new SchemaNode.Repeated(
        place,
        twoLevels
            ? content(repeated, place.repeated())
            : field(repeated.children().get(0), place.repeated()));
  }

  private SchemaNode map(Element map, FieldLevels place) {
    List<Element> entry = wrapsRepeated(map) ? map.children().get(0).children() : List.of();
    return switch (entry.size()) {
      case 1 -> new SchemaNode.Repeated(place, field(entry.get(0), place.repeated()));
      case 2 ->
          new SchemaNode.Keyed(
              place, field(entry.get(0), place.repeated()), field(entry.get(1), place.repeated()));
      default -> new SchemaNode.Unsupported("MAP without repeated keys and values");
    };
  }

  private static boolean wrapsRepeated(Element group) {
    return group.children().size() == 1 && group.children().get(0).isRepeated();
  }
}
