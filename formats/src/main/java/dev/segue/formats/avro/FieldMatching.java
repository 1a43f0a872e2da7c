package dev.segue.formats.avro;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.avro.Schema;

/** Matches a record's fields with columns: by name, then in any letter case, then by aliases. */
final class FieldMatching {
  private final List<Schema.Field> fields;
  private final int[] matches;
  private final Set<Integer> unmatched = new LinkedHashSet<>();

  private FieldMatching(List<Schema.Field> fields, int columns) {
    this.fields = fields;
    matches = new int[fields.size()];
    Arrays.fill(matches, -1);
    IntStream.range(0, columns).forEach(unmatched::add);
  }

  /**
   * Each field's column, or -1. No column takes two fields. A field's own aliases count too, since
   * the columns may be older than the record.
   */
  static int[] match(
      List<Schema.Field> fields, List<String> columns, IntFunction<Collection<String>> aliases) {
    FieldMatching matching = new FieldMatching(fields, columns.size());
    matching.pair(field -> List.of(field.name()), column -> List.of(columns.get(column)));
    matching.pair(
        field -> lowered(List.of(field.name())), column -> lowered(List.of(columns.get(column))));
    matching.pair(field -> List.of(field.name()), aliases);
    matching.pair(
        field -> lowered(field.aliases()), column -> lowered(List.of(columns.get(column))));
    matching.pair(Schema.Field::aliases, aliases);
    return matching.matches;
  }

  private void pair(
      Function<Schema.Field, Collection<String>> ofField,
      IntFunction<Collection<String>> ofColumn) {
    Map<String, Integer> byName = new HashMap<>();
    unmatched.forEach(
        column -> ofColumn.apply(column).forEach(name -> byName.putIfAbsent(name, column)));
    for (int field = 0; field < matches.length; field++) {
      for (String name : ofField.apply(fields.get(field))) {
        Integer column = byName.get(name);
        if (matches[field] < 0 && column != null && unmatched.remove(column)) {
          matches[field] = column;
        }
      }
    }
  }

  private static List<String> lowered(Collection<String> names) {
    return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
  }
}
