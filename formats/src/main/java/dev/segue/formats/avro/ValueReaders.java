package dev.segue.formats.avro;

import dev.segue.formats.conversion.Conversions;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayBuilder;
import dev.segue.spi.vector.MapBuilder;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Schema;

/** Matches a writer's schema with builders by name, in any letter case and at every depth. */
final class ValueReaders {
  private ValueReaders() {}

  /** A reader of whole rows. It skips what the builder lacks or holds as {@code void}. */
  static AvroValueReader ofRows(Schema schema, StructBuilder rows) {
    Map<String, Schema> members = AvroSchemas.members(schema);
    AvroValueReader row = struct(members, rows, "");
    if (!schema.isUnion() || schema.equals(members.get(AvroSchemas.SOLE_COLUMN))) {
      return row;
    }
    AvroValueReader nulls = struct(Map.of(), rows, "");
    return choice(schema, branch -> branch.getType() == Schema.Type.NULL ? nulls : row);
  }

  private static AvroValueReader of(Schema schema, VectorBuilder target, String path) {
    Schema.Type kind = schema.getType();
    if (kind == Schema.Type.UNION) {
      return union(schema, target, path);
    } else if (kind == Schema.Type.RECORD && target instanceof StructBuilder struct) {
      return struct(AvroSchemas.members(schema), struct, path + ".");
    } else if (kind == Schema.Type.ARRAY && target instanceof ArrayBuilder array) {
      return items(of(schema.getElementType(), array.elements(), path), array::endRow);
    } else if (kind == Schema.Type.MAP && target instanceof MapBuilder map) {
      AvroValueReader key = of(Schema.create(Schema.Type.STRING), map.keys(), path);
      return items(
          sequence(List.of(key, of(schema.getValueType(), map.values(), path))), map::endRow);
    }
    String subject = "column `" + path + "`";
    DataType stored = AvroSchemas.typeOf(schema);
    if (stored == null) {
      throw new SegueException(
          subject
              + ": recursive records and decimals of more than 38 digits are not supported. Leave the column out with `schema` or `select`.");
    } else if (!Conversions.exists(stored, target.type())) {
      throw Conversions.mismatch(stored, target.type()).within(subject);
    }
    return ScalarReaders.of(schema, stored, target, subject + ": ");
  }

  private static AvroValueReader struct(
      Map<String, Schema> members, StructBuilder target, String prefix) {
    StructType wanted = (StructType) target.type();
    StructType stored =
        new StructType(
            members.keySet().stream().map(name -> new Field(name, Primitive.VOID)).toList());
    List<Schema> schemas = List.copyOf(members.values());
    AvroValueReader[] readers = new AvroValueReader[schemas.size()];
    List<VectorBuilder> absent = new ArrayList<>();
    for (int i = 0; i < wanted.size(); i++) {
      int index = wanted.type(i) == Primitive.VOID ? -1 : stored.find(wanted.name(i));
      boolean yieldsToExact = index >= 0 && wanted.find(stored.name(index)) != i;
      if (index < 0 || yieldsToExact) {
        absent.add(target.field(i));
      } else {
        readers[index] = of(schemas.get(index), target.field(i), prefix + wanted.name(i));
      }
    }
    List<AvroValueReader> steps = new ArrayList<>();
    for (int i = 0; i < readers.length; i++) {
      Schema schema = schemas.get(i);
      steps.add(readers[i] != null ? readers[i] : in -> in.skip(schema, 1));
    }
    absent.forEach(builder -> steps.add(in -> builder.appendNull()));
    steps.add(in -> target.endRow());
    return sequence(steps);
  }

  private static AvroValueReader union(Schema union, VectorBuilder target, String path) {
    List<Schema> branches = AvroSchemas.branches(union);
    boolean hasMembers = AvroSchemas.hasMembers(union);
    return choice(
        union,
        branch -> {
          int member = branches.indexOf(branch);
          return member >= 0 && hasMembers && target instanceof StructBuilder struct
              ? struct(Map.of(AvroSchemas.memberName(member), branch), struct, path + ".")
              : of(branch, target, path);
        });
  }

  private static AvroValueReader choice(Schema union, Function<Schema, AvroValueReader> plan) {
    AvroValueReader[] branches =
        union.getTypes().stream().map(plan).toArray(AvroValueReader[]::new);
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
