package dev.segue.formats.avro;

import dev.segue.formats.conversion.Conversions;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Schema;

/** Finds the place of a writer's union branch among a column's. */
final class Branches {
  /**
   * The types that Avro reads a type as, in order of preference, and the reverse for older columns.
   */
  private static final Map<String, List<String>> PROMOTIONS =
      Map.of(
          "int", List.of("long", "double", "float"),
          "long", List.of("double", "float", "int"),
          "float", List.of("double"),
          "double", List.of("float"),
          "string", List.of("bytes"),
          "bytes", List.of("string"));

  private Branches() {}

  /** A branch's full name and aliases. An unnamed type goes by its kind, such as {@code array}. */
  static List<String> namesOf(Schema branch) {
    List<String> names = new ArrayList<>(List.of(branch.getFullName()));
    if (isNamed(branch)) {
      names.addAll(branch.getAliases());
    }
    return names;
  }

  /**
   * The position of a branch among known ones, or -1. A looser match never takes the place of
   * another written branch.
   *
   * @param written all of the writer's branches
   * @param known each known branch's names
   */
  static int named(Schema branch, List<Schema> written, List<List<String>> known) {
    int exact = find(namesOf(branch), known, name -> name);
    if (exact >= 0) {
      return exact;
    }
    List<String> taken = written.stream().map(Schema::getFullName).toList();
    List<List<String>> free =
        known.stream()
            .map(names -> Collections.disjoint(names, taken) ? names : List.<String>of())
            .toList();
    return isNamed(branch)
        ? find(namesOf(branch), free, name -> name.substring(name.lastIndexOf('.') + 1))
        : find(PROMOTIONS.getOrDefault(branch.getName(), List.of()), free, name -> name);
  }

  /**
   * How well a type holds a branch, where no name tells: 0 if it does not, and more for a closer
   * fit.
   */
  static double fit(Schema branch, DataType type) {
    DataType scalar = AvroSchemas.scalar(branch);
    if (scalar != null) {
      return scalar.equals(type)
          ? 3
          : Conversions.keepsStoredForm(scalar, type)
              ? 2
              : Conversions.exists(scalar, type) ? 1 : 0;
    } else if (branch.getType() == Schema.Type.RECORD && type instanceof StructType struct) {
      long shared =
          Arrays.stream(
                  FieldMatching.match(branch.getFields(), struct.names(), column -> List.of()))
              .filter(column -> column >= 0)
              .count();
      long all = branch.getFields().size() + struct.size() - shared;
      return all == 0 ? 1 : (double) shared / (double) all;
    }
    return (branch.getType() == Schema.Type.ARRAY && type instanceof ArrayType)
            || (branch.getType() == Schema.Type.MAP && type instanceof MapType)
        ? 1
        : 0;
  }

  private static boolean isNamed(Schema schema) {
    return schema.getType() == Schema.Type.RECORD
        || schema.getType() == Schema.Type.ENUM
        || schema.getType() == Schema.Type.FIXED;
  }

  private static int find(
      List<String> names, List<List<String>> known, Function<String, String> spelling) {
    for (String name : names) {
      for (int index = 0; index < known.size(); index++) {
        if (known.get(index).stream().map(spelling).anyMatch(spelling.apply(name)::equals)) {
          return index;
        }
      }
    }
    return -1;
  }
}
