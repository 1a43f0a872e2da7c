package dev.segue.formats.avro;

import dev.segue.formats.conversion.Conversions;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayBuilder;
import dev.segue.spi.vector.MapBuilder;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.avro.Schema;

/** Plans how one writer's schema is read into builders, by Avro's rules of schema resolution. */
final class ValueReaders {
  private final ReaderSchema reader;
  private final Consumer<String> unknownFields;

  /**
   * A planner.
   *
   * @param unknownFields hears the path of each field that no builder takes
   */
  ValueReaders(ReaderSchema reader, Consumer<String> unknownFields) {
    this.reader = reader;
    this.unknownFields = unknownFields;
  }

  /** A reader of whole rows. It skips what the builder lacks or holds as {@code void}. */
  AvroValueReader ofRows(Schema schema, StructBuilder rows) {
    List<Schema> branches = AvroSchemas.branches(schema);
    boolean isRecord = AvroSchemas.isRecord(branches);
    boolean hasSoleColumn =
        ((StructType) rows.type()).find(AvroSchemas.SOLE_COLUMN) >= 0
            && reader.at("").branches().isEmpty();
    boolean isBranchOfSoleColumn =
        isRecord
            && hasSoleColumn
            && branches.get(0).getField(AvroSchemas.SOLE_COLUMN) == null
            && Branches.named(
                    branches.get(0), branches, reader.at(AvroSchemas.SOLE_COLUMN).branches())
                >= 0;
    boolean hasRecords =
        branches.stream().anyMatch(branch -> branch.getType() == Schema.Type.RECORD);
    if (isBranchOfSoleColumn || !hasRecords || (!isRecord && hasSoleColumn)) {
      return struct(List.of(new Schema.Field(AvroSchemas.SOLE_COLUMN, schema)), rows, "");
    }
    return choice(
        schema,
        branch ->
            branch.getType() == Schema.Type.NULL
                ? nulls(rows, -1)
                : isRecord
                    ? struct(branch.getFields(), rows, "")
                    : ofBranch(branch, schema, rows, ""));
  }

  private AvroValueReader of(Schema schema, VectorBuilder target, String path) {
    return choice(
        schema,
        branch ->
            branch.getType() == Schema.Type.NULL
                ? in -> target.appendNull()
                : ofBranch(branch, schema, target, path));
  }

  /** A value that has no place in its column is a misfit. It is never an empty struct. */
  private AvroValueReader ofBranch(Schema branch, Schema whole, VectorBuilder target, String path) {
    if (target instanceof StructBuilder struct
        && holdsMembers((StructType) struct.type(), whole, path)) {
      StructType members = (StructType) struct.type();
      int member = memberFor(branch, AvroSchemas.branches(whole), members, path);
      return member < 0
          ? misfit(branch, target, path)
          : sequence(
              List.of(
                  plain(branch, struct.field(member), path + "." + members.name(member)),
                  nulls(struct, member)));
    }
    List<List<String>> known = reader.at(path).branches();
    boolean isNamed = Branches.named(branch, AvroSchemas.branches(whole), known) >= 0;
    boolean fits = Branches.fit(branch, target.type()) > 0;
    if (AvroSchemas.hasMembers(whole)) {
      return (reader.isExact() && !known.isEmpty() ? isNamed : fits)
          ? plain(branch, target, path)
          : misfit(branch, target, path);
    }
    boolean isOtherRecord =
        !fits
            && !isNamed
            && branch.getType() == Schema.Type.RECORD
            && target instanceof StructBuilder
            && !known.isEmpty()
            && reader.isExact();
    return isOtherRecord ? misfit(branch, target, path) : plain(branch, target, path);
  }

  /**
   * Whether a struct stands for a union. A record may have fields that are named as members are.
   */
  private boolean holdsMembers(StructType struct, Schema written, String path) {
    if (reader.isExact()) {
      return reader.at(path).branches().size() > 1;
    } else if (AvroSchemas.hasMembers(written)) {
      return struct.names().stream().anyMatch(AvroSchemas::isMemberName);
    }
    return struct.size() > 0
        && struct.names().stream().allMatch(AvroSchemas::isMemberName)
        && AvroSchemas.branches(written).stream()
            .allMatch(branch -> Branches.fit(branch, struct) == 0);
  }

  /**
   * Declared members have no names, so the closest fit wins. Of equals, it is the one in the
   * branch's place.
   */
  private int memberFor(Schema branch, List<Schema> written, StructType members, String path) {
    int named = Branches.named(branch, written, reader.at(path).branches());
    int inPlace =
        members.find(
            AvroSchemas.memberName(
                reader.isExact() || named >= 0 ? named : written.indexOf(branch)));
    if (reader.isExact()) {
      return inPlace;
    }
    return IntStream.range(0, members.size())
        .filter(member -> AvroSchemas.isMemberName(members.name(member)))
        .filter(member -> Branches.fit(branch, members.type(member)) > 0)
        .filter(
            member ->
                member == inPlace
                    || written.stream()
                        .noneMatch(
                            other ->
                                Branches.fit(other, members.type(member))
                                    > Branches.fit(branch, members.type(member))))
        .boxed()
        .max(
            Comparator.<Integer>comparingDouble(
                    member -> Branches.fit(branch, members.type(member)))
                .thenComparing(member -> member == inPlace))
        .orElse(-1);
  }

  private AvroValueReader plain(Schema schema, VectorBuilder target, String path) {
    Schema.Type kind = schema.getType();
    if (kind == Schema.Type.RECORD && target instanceof StructBuilder struct) {
      return struct(schema.getFields(), struct, path.isEmpty() ? "" : path + ".");
    } else if (kind == Schema.Type.ARRAY && target instanceof ArrayBuilder array) {
      return items(
          of(schema.getElementType(), array.elements(), path + AvroSchemas.ITEMS), array::endRow);
    } else if (kind == Schema.Type.MAP && target instanceof MapBuilder map) {
      AvroValueReader key = plain(Schema.create(Schema.Type.STRING), map.keys(), path);
      return items(
          sequence(List.of(key, of(schema.getValueType(), map.values(), path + AvroSchemas.ITEMS))),
          map::endRow);
    }
    DataType stored = AvroSchemas.scalar(schema);
    if (stored != null && Conversions.exists(stored, target.type())) {
      return ScalarReaders.of(schema, stored, target, !reader.isExact(), subjectOf(path) + ": ");
    }
    try {
      throw Conversions.mismatch(AvroColumns.typeOf(schema), target.type());
    } catch (SegueException e) {
      throw e.within(subjectOf(path));
    }
  }

  private AvroValueReader struct(List<Schema.Field> fields, StructBuilder target, String prefix) {
    StructType wanted = (StructType) target.type();
    int[] columns =
        FieldMatching.match(
            fields, wanted.names(), column -> reader.at(prefix + wanted.name(column)).aliases());
    BitSet read = new BitSet();
    List<AvroValueReader> steps = new ArrayList<>();
    for (int index = 0; index < columns.length; index++) {
      int column = columns[index];
      Schema schema = fields.get(index).schema();
      if (column < 0) {
        unknownFields.accept(prefix.replace(AvroSchemas.ITEMS, "") + fields.get(index).name());
      }
      if (column < 0 || wanted.type(column) == Primitive.VOID) {
        steps.add(in -> in.skip(schema, 1));
      } else {
        steps.add(of(schema, target.field(column), prefix + wanted.name(column)));
        read.set(column);
      }
    }
    for (int column = read.nextClearBit(0);
        column < wanted.size();
        column = read.nextClearBit(column + 1)) {
      steps.add(absent(target.field(column), prefix + wanted.name(column)));
    }
    steps.add(in -> target.endRow());
    return sequence(steps);
  }

  /** A field that the writer lacks takes its default, or else null. */
  private AvroValueReader absent(VectorBuilder target, String path) {
    String fallback = reader.at(path).fallback();
    if (fallback == null || target.type() == Primitive.VOID) {
      return in -> target.appendNull();
    }
    VectorBuilder scratch = VectorBuilder.of(target.type(), 1);
    byte[] bytes = Defaults.bytesOf(fallback);
    AvroInput encoded = new AvroInput();
    encoded.reset(bytes, 0, bytes.length);
    encoded.startRecord();
    // The default has all that its own schema has, so it needs no defaults itself.
    new ValueReaders(reader, field -> {})
        .of(Defaults.schemaOf(fallback), scratch, path)
        .read(encoded);
    Vector value = scratch.build();
    String misfit = encoded.misfit();
    return in -> {
      target.appendFrom(value, 0);
      if (misfit != null) {
        in.reportMisfit(misfit);
      }
    };
  }

  private static AvroValueReader misfit(Schema branch, VectorBuilder target, String path) {
    String problem =
        (path.isEmpty()
                ? "the columns have"
                : subjectOf(path) + " is " + target.type() + ", which has")
            + " no place for the Avro type `"
            + branch.getName()
            + "`. Give it one in `schema`";
    return in -> {
      in.skip(branch, 1);
      in.reportMisfit(problem);
      target.appendNull();
    };
  }

  /** Ends a struct whose fields are all null, but for one that has been read. */
  private static AvroValueReader nulls(StructBuilder target, int read) {
    int size = ((StructType) target.type()).size();
    return in -> {
      for (int field = 0; field < size; field++) {
        if (field != read) {
          target.field(field).appendNull();
        }
      }
      target.endRow();
    };
  }

  private static String subjectOf(String path) {
    return "column `" + path.replace(AvroSchemas.ITEMS, "") + "`";
  }

  private static AvroValueReader choice(Schema schema, Function<Schema, AvroValueReader> plan) {
    if (!schema.isUnion()) {
      return plan.apply(schema);
    }
    AvroValueReader[] branches =
        schema.getTypes().stream().map(plan).toArray(AvroValueReader[]::new);
    return in -> branches[in.readIndex(branches.length)].read(in);
  }

  private static AvroValueReader items(AvroValueReader item, Runnable endRow) {
    return in -> {
      for (long count = in.readItemCount();
          count > 0;
          count = count > 1 ? count - 1 : in.readItemCount()) {
        int start = in.position();
        item.read(in);
        in.endItem(start);
      }
      endRow.run();
    };
  }

  private static AvroValueReader sequence(List<AvroValueReader> readers) {
    AvroValueReader[] steps = readers.toArray(AvroValueReader[]::new);
    return in -> {
      for (AvroValueReader step : steps) {
        step.read(in);
      }
    };
  }
}
