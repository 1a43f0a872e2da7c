package dev.segue.formats.avro;

import static java.util.Objects.requireNonNull;

import dev.segue.formats.conversion.SchemaUnion;
import dev.segue.spi.error.Limits;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Merges the versions of a schema into columns that hold them all. As in Avro's schema resolution,
 * fields and a union's branches are matched by their names and aliases.
 */
public final class AvroColumns {
  /** A column, a field or an element. It has a branch for each kind of value but null. */
  private static final class Slot {
    String name;
    final Set<String> aliases = new TreeSet<>();
    final List<Branch> branches = new ArrayList<>();
    @Nullable String fallback;
    @Nullable String unsupported;

    Slot(String name) {
      this.name = name;
    }
  }

  /** A scalar, a record with its fields, or an array or map with the one slot of its items. */
  private static final class Branch {
    final Schema.Type kind;
    final Set<String> names = new TreeSet<>();
    final List<Slot> parts = new ArrayList<>();
    @Nullable DataType scalar;

    Branch(Schema.Type kind) {
      this.kind = kind;
    }
  }

  private final Slot root = new Slot(AvroSchemas.SOLE_COLUMN);
  private final Set<String> added = new HashSet<>();
  private final Set<String> enclosingRecords = new HashSet<>();
  private int fields;

  /** The columns of one schema. */
  public static SourceColumns of(String schemaJson) {
    return new AvroColumns().add(schemaJson).columns();
  }

  /** A value's type. It throws if none can hold it. */
  static DataType typeOf(Schema schema) {
    AvroColumns columns = new AvroColumns();
    columns.add(schema, columns.root, "", 1);
    requireSupported(columns.root);
    return typeOf(columns.root);
  }

  /** Merges a version in. It throws if that is no schema, or a column's types do not meet. */
  public AvroColumns add(String schemaJson) {
    if (added.add(schemaJson)) {
      fields = 0;
      add(AvroSchemas.parse(schemaJson), root, "", 0);
    }
    return this;
  }

  /** The columns, with their {@link ReaderSchema} as notes. */
  public SourceColumns columns() {
    boolean isRecord = root.branches.size() == 1 && root.branches.get(0).kind == Schema.Type.RECORD;
    List<Field> columns = new ArrayList<>();
    Map<String, String> unsupported = new LinkedHashMap<>();
    Map<String, ReaderSchema.Note> notes = new TreeMap<>();
    if (isRecord) {
      notes.put(
          "",
          new ReaderSchema.Note(List.of(), null, List.of(List.copyOf(root.branches.get(0).names))));
    }
    for (Slot column : isRecord ? root.branches.get(0).parts : List.of(root)) {
      try {
        requireSupported(column);
        columns.add(new Field(column.name, typeOf(column)));
        note(column, column.name, notes);
      } catch (SegueException e) {
        unsupported.put(column.name, e.detail());
      }
    }
    return new SourceColumns(new StructType(columns), List.of(), unsupported)
        .withNotes(NodeWriter.write(new ReaderSchema(notes, true)));
  }

  private void add(Schema schema, Slot slot, String path, int depth) {
    if (depth > Limits.NESTING_LEVELS) {
      throw new SegueException(
          "the Avro schema passes the limit of " + Limits.NESTING_LEVELS + " levels of nesting.");
    } else if (++fields > Limits.SCHEMA_FIELDS) {
      throw new SegueException(
          "the Avro schema passes the limit of " + Limits.SCHEMA_FIELDS + " fields.");
    }
    List<Schema> written = AvroSchemas.branches(schema);
    for (Schema each : written) {
      if (each.getType() == Schema.Type.RECORD && enclosingRecords.contains(each.getFullName())) {
        slot.unsupported = "the Avro record `" + each.getName() + "` is recursive";
      } else {
        Branch branch =
            !AvroSchemas.hasMembers(schema) && slot.branches.size() == 1
                ? slot.branches.get(0)
                : branchFor(each, written, slot);
        merge(each, branch, path, depth);
      }
    }
  }

  /** A branch that another of the written ones names is not taken for a promotion or a namesake. */
  private static Branch branchFor(Schema schema, List<Schema> written, Slot slot) {
    int index =
        Branches.named(
            schema,
            written,
            slot.branches.stream().map(branch -> List.copyOf(branch.names)).toList());
    if (index < 0) {
      slot.branches.add(new Branch(schema.getType()));
    }
    return slot.branches.get(index < 0 ? slot.branches.size() - 1 : index);
  }

  private void merge(Schema schema, Branch branch, String path, int depth) {
    DataType scalar = AvroSchemas.scalar(schema);
    if (branch.kind != schema.getType() && (scalar == null || branch.scalar == null)) {
      throw conflict(path, typeOf(schema), typeOf(branch));
    }
    branch.names.addAll(Branches.namesOf(schema));
    if (scalar != null) {
      branch.scalar = branch.scalar == null ? scalar : widen(branch.scalar, scalar, path);
    } else if (schema.getType() == Schema.Type.RECORD) {
      enclosingRecords.add(schema.getFullName());
      mergeFields(schema, branch.parts, path.isEmpty() ? "" : path + ".", depth);
      enclosingRecords.remove(schema.getFullName());
    } else {
      if (branch.parts.isEmpty()) {
        branch.parts.add(new Slot(""));
      }
      add(
          schema.getType() == Schema.Type.MAP ? schema.getValueType() : schema.getElementType(),
          branch.parts.get(0),
          path,
          depth + 1);
    }
  }

  private void mergeFields(Schema record, List<Slot> slots, String prefix, int depth) {
    List<Slot> earlier = List.copyOf(slots);
    int[] matches =
        FieldMatching.match(
            record.getFields(),
            earlier.stream().map(slot -> slot.name).toList(),
            index -> earlier.get(index).aliases);
    for (Schema.Field field : record.getFields()) {
      Slot slot =
          matches[field.pos()] < 0 ? new Slot(field.name()) : earlier.get(matches[field.pos()]);
      if (matches[field.pos()] < 0) {
        slots.add(slot);
      } else if (!slot.name.equalsIgnoreCase(field.name())
          && !slot.aliases.contains(field.name())) {
        // Only this version knows both names, so it is the newer.
        slot.name = field.name();
      }
      slot.aliases.addAll(field.aliases());
      if (field.hasDefaultValue()) {
        slot.fallback = Defaults.describe(field);
      }
      add(field.schema(), slot, prefix + slot.name, depth + 1);
    }
  }

  private static DataType widen(DataType earlier, DataType later, String path) {
    if (Values.isBytes(earlier) && Values.isBytes(later)) {
      return later;
    } else if (earlier instanceof DecimalType a && later instanceof DecimalType b) {
      // A value with too many whole digits is a bad record, but one with too long a fraction would
      // be rounded.
      int scale = Math.max(a.scale(), b.scale());
      int whole = Math.max(a.precision() - a.scale(), b.precision() - b.scale());
      return new DecimalType(Math.min(DecimalType.MAX_PRECISION, whole + scale), scale);
    }
    try {
      return SchemaUnion.of(
              StructType.of(new Field(path, earlier)), StructType.of(new Field(path, later)))
          .type(0);
    } catch (SegueException e) {
      throw conflict(path, later, earlier);
    }
  }

  private static SegueException conflict(String path, DataType later, DataType earlier) {
    return new SegueException(
        "column `"
            + (path.isEmpty() ? AvroSchemas.SOLE_COLUMN : path)
            + "` is "
            + later
            + " here, but "
            + earlier
            + " in an earlier schema. Choose one type for it with `schema`.");
  }

  private static void requireSupported(Slot slot) {
    if (slot.unsupported != null) {
      throw new SegueException(slot.unsupported);
    }
    slot.branches.forEach(branch -> branch.parts.forEach(AvroColumns::requireSupported));
  }

  private static DataType typeOf(Slot slot) {
    if (slot.branches.size() <= 1) {
      return slot.branches.isEmpty() ? Primitive.VOID : typeOf(slot.branches.get(0));
    }
    return new StructType(
        IntStream.range(0, slot.branches.size())
            .mapToObj(
                index -> new Field(AvroSchemas.memberName(index), typeOf(slot.branches.get(index))))
            .toList());
  }

  private static DataType typeOf(Branch branch) {
    return switch (branch.kind) {
      case RECORD ->
          new StructType(
              branch.parts.stream().map(slot -> new Field(slot.name, typeOf(slot))).toList());
      case ARRAY -> new ArrayType(typeOf(branch.parts.get(0)));
      case MAP -> new MapType(Primitive.STRING, typeOf(branch.parts.get(0)));
      default -> requireNonNull(branch.scalar);
    };
  }

  private static void note(Slot slot, String path, Map<String, ReaderSchema.Note> notes) {
    boolean isNamed =
        slot.branches.size() > 1
            || slot.branches.stream().anyMatch(branch -> branch.kind == Schema.Type.RECORD);
    ReaderSchema.Note note =
        new ReaderSchema.Note(
            List.copyOf(slot.aliases),
            slot.fallback,
            isNamed
                ? slot.branches.stream().map(branch -> List.copyOf(branch.names)).toList()
                : List.of());
    if (!note.equals(ReaderSchema.Note.NONE)) {
      notes.put(path.toLowerCase(Locale.ROOT), note);
    }
    for (int index = 0; index < slot.branches.size(); index++) {
      Branch branch = slot.branches.get(index);
      String prefix = slot.branches.size() == 1 ? path : path + "." + AvroSchemas.memberName(index);
      for (Slot part : branch.parts) {
        note(
            part,
            prefix + (branch.kind == Schema.Type.RECORD ? "." + part.name : AvroSchemas.ITEMS),
            notes);
      }
    }
  }
}
