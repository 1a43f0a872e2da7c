package dev.segue.cli;

import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where the program that wrote a history from a topic has kept each record's place.
 *
 * @param start how the expression for a part starts, before the part's name
 * @param end how it ends
 * @param parts those of {@code topic}, {@code partition} and {@code offset} that it kept
 * @param columns all that it added to the records' own
 */
record KafkaCoordinates(
    String writer, String start, String end, List<String> parts, List<String> columns) {
  private static final List<String> PARTS = List.of("topic", "partition", "offset");
  private static final String CONNECT = "Kafka Connect";

  static Optional<KafkaCoordinates> in(StructType history) {
    return Stream.of(
            inColumns(CONNECT, "_kafka_metadata_", history),
            inStruct(CONNECT, "_kafka_metadata", history),
            inStruct("Redpanda", "redpanda", history),
            inColumns("Tableflow", "$$", history))
        .filter(found -> found.parts().containsAll(List.of("partition", "offset")))
        .findFirst();
  }

  String expressionOf(String part) {
    return start + part + end;
  }

  private static KafkaCoordinates inColumns(String writer, String prefix, StructType history) {
    String quote = Field.quote(prefix).equals(prefix) ? "" : "`";
    return new KafkaCoordinates(
        writer,
        quote + prefix,
        quote,
        PARTS.stream().filter(part -> history.find(prefix + part) >= 0).toList(),
        history.names().stream().filter(name -> name.startsWith(prefix)).toList());
  }

  private static KafkaCoordinates inStruct(String writer, String name, StructType history) {
    int index = history.find(name);
    StructType fields =
        index >= 0 && history.type(index) instanceof StructType struct ? struct : StructType.EMPTY;
    return new KafkaCoordinates(
        writer,
        name + ".",
        "",
        PARTS.stream().filter(part -> fields.find(part) >= 0).toList(),
        List.of(name));
  }
}
