package dev.segue.planner.analysis;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.step.Aliases;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.type.Widening;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Merges the schemas of streams or branches: columns match by name, and numbers widen. */
final class SchemaMerger {
  private static final String ALLOW_MISSING =
      "Add it there, drop it from the others, or set `allowMissingColumns: true` to make it null.";

  private SchemaMerger() {}

  /**
   * The columns that all parts can give.
   *
   * @param missingAdvice what to say of a column that a part lacks; null if it is then filled with
   *     nulls
   */
  static StreamType of(Map<String, StreamType> parts, @Nullable String missingAdvice) {
    List<Field> fields = new ArrayList<>();
    List<String> owners = new ArrayList<>();
    parts.forEach(
        (name, part) -> {
          for (Field field : part.schema().fields()) {
            int index = new StructType(fields).find(field.name());
            if (index < 0) {
              fields.add(field);
              owners.add(name);
              continue;
            }
            Field known = fields.get(index);
            DataType type =
                Widening.of(known.type(), field.type())
                    .orElseThrow(
                        () ->
                            new SegueException(
                                "the column `"
                                    + field.name()
                                    + "` is "
                                    + known.type()
                                    + " in `"
                                    + owners.get(index)
                                    + "`, but "
                                    + field.type()
                                    + " in `"
                                    + name
                                    + "`. Cast it in that stream's steps, or give it a `schema`."));
            fields.set(index, new Field(known.name(), type));
          }
        });
    parts.forEach(
        (name, part) -> {
          for (int i = 0; i < fields.size() && missingAdvice != null; i++) {
            if (part.schema().find(fields.get(i).name()) < 0
                && fields.get(i).type() != Primitive.VOID) {
              throw new SegueException(
                  "`"
                      + name
                      + "` has no column `"
                      + fields.get(i).name()
                      + "`, which `"
                      + owners.get(i)
                      + "` has. "
                      + missingAdvice);
            }
          }
        });
    return combine(new StructType(fields), parts.values());
  }

  private static StreamType combine(StructType schema, Collection<StreamType> parts) {
    List<Field> hidden = new ArrayList<>(parts.iterator().next().hidden().fields());
    Set<Integer> eventTimes = new HashSet<>();
    Duration delay = Duration.ZERO;
    boolean aggregated = false;
    for (StreamType part : parts) {
      hidden.retainAll(part.hidden().fields());
      part.eventTimes().forEach(column -> eventTimes.add(schema.find(part.schema().name(column))));
      delay = delay.compareTo(part.delay()) < 0 ? part.delay() : delay;
      aggregated |= part.aggregated();
    }
    return new StreamType(
        schema,
        new StructType(hidden),
        eventTimes,
        delay,
        aggregated,
        parts.stream().allMatch(StreamType::bounded),
        null,
        StreamType.longestWindow(parts),
        Aliases.NONE);
  }

  /** Whether each of some columns is among others, with a type that it widens to. */
  static boolean fits(StructType columns, StructType into) {
    return columns.fields().stream()
        .allMatch(
            field -> {
              int index = into.find(field.name());
              return index >= 0
                  && Widening.of(into.type(index), field.type())
                      .filter(into.type(index)::equals)
                      .isPresent();
            });
  }

  /** The columns of the members of a union or the children of a sequence. */
  static StreamType ofParts(Map<String, StreamType> parts, boolean allowMissing) {
    return of(parts, allowMissing ? null : ALLOW_MISSING);
  }
}
