package dev.segue.integration.simulation.graph;

import static java.util.Objects.requireNonNull;

import dev.segue.api.Column;
import dev.segue.api.Dataset;
import dev.segue.api.Functions;
import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate by {@code key} and perhaps by time. A group's row has its end as {@code ts}.
 *
 * @param size a window's size, or a session's gap
 * @param hasKey whether it groups by {@code key}. Only sessions may lack it
 * @param rollUp the size of the windows that a second aggregate rolls the first one's into, or 0
 */
record Aggregate(
    Edge input,
    Grouping grouping,
    OutputMode mode,
    int size,
    int slide,
    int offset,
    int rollUp,
    boolean hasKey)
    implements Step {
  private static final String NO_KEY = "all";

  enum Grouping {
    KEY,
    TIME,
    WINDOW,
    SESSION
  }

  /** A key, and a span of time if the grouping has one. */
  private record Group(String key, @Nullable Long start, @Nullable Long end) {
    long closesAt() {
      return end == null ? StepModel.END : end;
    }
  }

  static Step draw(GraphDrawer drawer) {
    Random random = drawer.random();
    Edge input = drawer.input();
    OutputMode mode =
        input.traits().isAggregated() || random.nextBoolean()
            ? OutputMode.APPEND
            : Choices.oneOf(random, OutputMode.UPDATE, OutputMode.COMPLETE);
    Grouping grouping =
        switch (mode) {
          case APPEND -> Choices.oneOf(random, Grouping.TIME, Grouping.WINDOW, Grouping.SESSION);
          case UPDATE -> Choices.oneOf(random, Grouping.KEY, Grouping.TIME, Grouping.WINDOW);
          case COMPLETE -> Choices.oneOf(random, Grouping.values());
        };
    int size = 2 + random.nextInt(grouping == Grouping.SESSION ? 6 : 20);
    int slide = random.nextBoolean() ? size : 1 + random.nextInt(size);
    boolean rollsUp =
        mode == OutputMode.APPEND && grouping != Grouping.TIME && random.nextInt(3) == 0;
    return new Aggregate(
        drawer.withWatermark(input),
        grouping,
        mode,
        size,
        slide,
        random.nextInt(slide),
        rollsUp ? 10 + random.nextInt(30) : 0,
        grouping != Grouping.SESSION || random.nextInt(3) > 0);
  }

  @Override
  public List<Edge> inputs() {
    return List.of(input);
  }

  @Override
  public Traits traits() {
    return new Traits(
        false,
        true,
        grouping == Grouping.TIME ? input.traits().delay() : OptionalInt.empty(),
        List.of());
  }

  @Override
  public Dataset<Row> apply(Datasets datasets) {
    Dataset<Row> rows = datasets.of(input);
    String chosen = takesFirst() ? "first(id)" : "min(id)";
    Dataset<Row> groups =
        switch (grouping) {
          case KEY -> group(rows, chosen, "key");
          case TIME -> group(rows, chosen, "key", "ts");
          case WINDOW ->
              group(
                  rows,
                  chosen,
                  "key",
                  "window(ts, '%ss', '%ss', '%ss') as span".formatted(size, slide, offset));
          case SESSION -> {
            String session = "session_window(ts, '" + size + "s') as span";
            yield hasKey
                ? group(rows, chosen, session, "key")
                : group(rows, chosen, session).withColumn("key", Functions.lit(NO_KEY));
          }
        };
    if (rollUp > 0) {
      groups = group(groups, "min(id)", "key", "window(span, '" + rollUp + "s') as span");
    }
    boolean hasSpan = grouping == Grouping.WINDOW || grouping == Grouping.SESSION;
    return groups.selectExpr(
        "id",
        hasSpan
            ? "span.end as ts"
            : grouping == Grouping.TIME ? "ts" : "cast(null as timestamp) as ts",
        "key",
        "value",
        "concat_ws(' ', "
            + (hasSpan ? "cast(span.start as bigint), " : "")
            + "n, total, ids) as note");
  }

  @Override
  public StepModel model() {
    return new Groups();
  }

  private boolean takesFirst() {
    return input.traits().isOrdered() && grouping != Grouping.SESSION;
  }

  private static Dataset<Row> group(Dataset<Row> rows, String chosen, String... keys) {
    return rows.groupBy(Stream.of(keys).map(Functions::expr).toArray(Column[]::new))
        .agg(
            Functions.expr(chosen + " as id"),
            Functions.expr("cast(sum(value) % 100 as int) as value"),
            Functions.expr("count(*) as n"),
            Functions.expr("sum(value) as total"),
            Functions.expr("count(distinct id) as ids"));
  }

  private static Event row(Group group, List<Event> members, boolean takesFirst) {
    List<Integer> ids = members.stream().map(Event::id).toList();
    int total = members.stream().mapToInt(Event::value).sum();
    return new Event(
        takesFirst ? ids.get(0) : Collections.min(ids),
        group.end(),
        group.key(),
        total % 100,
        Event.words(group.start(), members.size(), total, Set.copyOf(ids).size()));
  }

  private static List<Group> windows(String key, long time, int size, int slide, int offset) {
    return LongStream.rangeClosed(time - size + 1, time)
        .filter(start -> start % slide == offset)
        .mapToObj(start -> new Group(key, start, start + size))
        .toList();
  }

  private final class Groups implements StepModel {
    private final Map<Group, List<Event>> open = new HashMap<>();
    private final Map<Group, List<Event>> rolledUp = new HashMap<>();

    @Override
    public List<Event> run(ModelBatch batch) {
      Set<Group> touched = new HashSet<>();
      batch.rows(input).forEach(event -> add(event, batch, touched));
      Predicate<Group> closes = group -> evicts() && group.closesAt() <= batch.closing();
      List<Event> rows =
          rows(
              open,
              takesFirst(),
              switch (mode) {
                case APPEND -> closes;
                case UPDATE -> touched::contains;
                case COMPLETE -> group -> true;
              });
      open.keySet().removeIf(closes);
      return rollUp == 0 ? rows : roll(rows, closes);
    }

    @Override
    public boolean evicts() {
      return mode != OutputMode.COMPLETE && grouping != Grouping.KEY;
    }

    private void add(Event event, ModelBatch batch, Set<Group> touched) {
      List<Group> groups = groupsOf(event);
      List<Group> timely =
          groups.stream().filter(group -> !evicts() || group.closesAt() > batch.late()).toList();
      if (groups.isEmpty()) {
        batch.reject("noEventTime");
      } else if (timely.size() < groups.size()) {
        batch.reject("late");
      }
      for (Group group : timely) {
        if (grouping == Grouping.SESSION) {
          joinSessions(group, event);
        } else {
          open.computeIfAbsent(group, unused -> new ArrayList<>()).add(event);
          touched.add(group);
        }
      }
    }

    private List<Group> groupsOf(Event event) {
      Long time = event.time();
      return switch (grouping) {
        case KEY -> List.of(new Group(event.key(), null, null));
        case TIME -> List.of(new Group(event.key(), null, time));
        case SESSION ->
            time == null
                ? List.of()
                : List.of(new Group(hasKey ? event.key() : NO_KEY, time, time + size));
        case WINDOW -> time == null ? List.of() : windows(event.key(), time, size, slide, offset);
      };
    }

    private void joinSessions(Group own, Event event) {
      long start = requireNonNull(own.start());
      long end = own.closesAt();
      List<Event> members = new ArrayList<>(List.of(event));
      for (Group other : List.copyOf(open.keySet())) {
        long otherStart = requireNonNull(other.start());
        if (other.key().equals(own.key()) && otherStart <= end && start <= other.closesAt()) {
          start = Math.min(start, otherStart);
          end = Math.max(end, other.closesAt());
          members.addAll(open.remove(other));
        }
      }
      open.put(new Group(own.key(), start, end), members);
    }

    /** A window belongs to the larger one that has its last moment. */
    private List<Event> roll(List<Event> closed, Predicate<Group> closes) {
      for (Event row : closed) {
        Group larger = windows(row.key(), requireNonNull(row.time()) - 1, rollUp, rollUp, 0).get(0);
        rolledUp.computeIfAbsent(larger, unused -> new ArrayList<>()).add(row);
      }
      List<Event> rows = rows(rolledUp, false, closes);
      rolledUp.keySet().removeIf(closes);
      return rows;
    }

    private List<Event> rows(
        Map<Group, List<Event>> groups, boolean takesFirst, Predicate<Group> isGiven) {
      return groups.keySet().stream()
          .filter(isGiven)
          .map(group -> row(group, groups.get(group), takesFirst))
          .toList();
    }
  }
}
