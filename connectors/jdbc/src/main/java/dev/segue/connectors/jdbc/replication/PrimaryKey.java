package dev.segue.connectors.jdbc.replication;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.segue.spi.type.StructType;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table's key, for queries that take many keys at once as arrays of text.
 *
 * @param places its columns' places among the source's
 * @param casts for each column, what makes text a value that compares as the column does
 */
record PrimaryKey(List<Integer> places, List<String> casts) implements Serializable {
  static PrimaryKey of(TableIdentity table, StructType schema) {
    return new PrimaryKey(
        table.key().stream().map(schema::indexOf).toList(),
        table.key().stream()
            .map(name -> table.column(name).orElseThrow())
            .map(column -> "::" + column.type() + column.collation())
            .toList());
  }

  /** A change's key as text. */
  List<String> of(RowChange change) {
    String[] texts = new String[places.size()];
    Arrays.setAll(texts, i -> new String(requireNonNull(change.values()[places.get(i)]), UTF_8));
    return List.of(texts);
  }

  /** Some keys as parameters: an array for each column. */
  List<Object> arrays(List<List<String>> keys) {
    return IntStream.range(0, places.size())
        .<Object>mapToObj(i -> keys.stream().map(key -> key.get(i)).toArray(String[]::new))
        .toList();
  }

  /** A table of such parameters, one set for each prefix, with each row's number as {@code n}. */
  String unnest(String... prefixes) {
    List<String> names =
        Stream.of(prefixes)
            .flatMap(prefix -> IntStream.range(0, places.size()).mapToObj(i -> prefix + i))
            .toList();
    return "unnest("
        + String.join(", ", Collections.nCopies(names.size(), "?::text[]"))
        + ") WITH ORDINALITY AS given("
        + String.join(", ", names)
        + ", n)";
  }

  /** The key that has a prefix in that table. */
  String value(String prefix) {
    return IntStream.range(0, places.size())
        .mapToObj(i -> "given." + prefix + i + casts.get(i))
        .collect(Collectors.joining(", ", "(", ")"));
  }
}
