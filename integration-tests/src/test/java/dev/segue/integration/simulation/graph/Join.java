package dev.segue.integration.simulation.graph;

import static java.util.Objects.requireNonNull;

import dev.segue.api.Dataset;
import dev.segue.api.Functions;
import dev.segue.api.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A join of two edges by {@code key} and by {@code id} modulo a number, which is null for one id. A
 * row has the left one's time, and the right one's id and value in its note.
 *
 * @param after how long after the left row a match may be, which is less than that
 * @param before how long before it
 * @param compares whether the left value must also be the greater
 */
record Join(
    Edge left,
    Edge right,
    How how,
    Bound bound,
    int modulus,
    int before,
    int after,
    boolean compares)
    implements Step {
  enum How {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    SEMI,
    ANTI
  }

  enum Bound {
    CONSTANT,
    /** The left row's value modulo {@code after} takes the place of that. */
    COLUMN,
    NONE
  }

  private static final int NULL_ID = 1;

  static Step draw(GraphDrawer drawer) {
    Random random = drawer.random();
    Edge left = drawer.input();
    Edge right = drawer.otherInput();
    How how = Choices.oneOf(random, How.values());
    Bound bound =
        switch (how) {
          case INNER -> Choices.oneOf(random, Bound.values());
          case SEMI, ANTI -> Bound.CONSTANT;
          default -> Choices.oneOf(random, Bound.CONSTANT, Bound.COLUMN);
        };
    return new Join(
        drawer.withWatermark(left),
        drawer.withWatermark(right),
        how,
        bound,
        1 + drawer.mostRowsAFile() / 9,
        random.nextInt(15) - 2,
        3 + random.nextInt(20),
        random.nextBoolean());
  }

  @Override
  public List<Edge> inputs() {
    return List.of(left, right);
  }

  @Override
  public Traits traits() {
    Traits one = left.traits();
    Traits other = right.traits();
    return new Traits(
        false,
        one.isAggregated() || other.isAggregated(),
        IntStream.concat(one.delay().stream(), other.delay().stream()).max(),
        one.timeSources());
  }

  @Override
  public Dataset<Row> apply(Datasets datasets) {
    Dataset<Row> others =
        datasets.of(right).selectExpr("key", "id as rid", "ts as rts", "value as rvalue");
    String latest =
        bound == Bound.COLUMN
            ? "(value % " + after + ") * interval 1 second"
            : "interval " + after + " seconds";
    String condition =
        "nullif(id, %1$s) %% %2$s = nullif(rid, %1$s) %% %2$s".formatted(NULL_ID, modulus)
            + (bound == Bound.NONE
                ? ""
                : " and rts > ts - interval %s seconds and rts < ts + %s".formatted(before, latest))
            + (compares ? " and value > rvalue" : "");
    Dataset<Row> joined =
        datasets
            .of(left)
            .join(
                others,
                List.of("key"),
                Functions.expr(condition),
                how.name().toLowerCase(Locale.ROOT));
    return asksExistence()
        ? joined.selectExpr("id", "ts", "key", "value", "'' as note")
        : joined.selectExpr(
            "coalesce(id, rid) as id",
            "ts",
            "key",
            "coalesce(value, rvalue) as value",
            "concat_ws(' ', id, rid, rvalue) as note");
  }

  @Override
  public StepModel model() {
    return new Model();
  }

  private boolean asksExistence() {
    return how == How.SEMI || how == How.ANTI;
  }

  private boolean keepsUnmatched(boolean isLeft) {
    return how == How.FULL || (isLeft ? how == How.LEFT || how == How.ANTI : how == How.RIGHT);
  }

  private long latestOf(Event row) {
    return requireNonNull(row.time()) + (bound == Bound.COLUMN ? row.value() % after : after);
  }

  private boolean meets(Event one, Event other) {
    return one.id() != NULL_ID
        && other.id() != NULL_ID
        && (!compares || one.value() > other.value())
        && (bound == Bound.NONE
            || (requireNonNull(other.time()) > requireNonNull(one.time()) - before
                && other.time() < latestOf(one)));
  }

  private Event row(@Nullable Event one, @Nullable Event other) {
    Event any = one == null ? requireNonNull(other) : one;
    String note =
        asksExistence()
            ? ""
            : Event.words(
                one == null ? null : one.id(),
                other == null ? null : other.id(),
                other == null ? null : other.value());
    return new Event(any.id(), one == null ? null : one.time(), any.key(), any.value(), note);
  }

  /** A row that waits for matches. */
  private static final class Held {
    private final Event event;
    private final long expiry;
    private boolean matched;

    Held(Event event, long expiry) {
      this.event = event;
      this.expiry = expiry;
    }
  }

  private final class Model implements StepModel {
    private final Map<String, List<Held>> lefts = new HashMap<>();
    private final Map<String, List<Held>> rights = new HashMap<>();

    @Override
    public List<Event> run(ModelBatch batch) {
      List<Event> out = new ArrayList<>();
      batch.rows(left).forEach(event -> add(event, true, batch, out));
      batch.rows(right).forEach(event -> add(event, false, batch, out));
      evict(true, batch, out);
      evict(false, batch, out);
      return out;
    }

    @Override
    public long watermarkAfter(long watermark) {
      if (bound == Bound.NONE || watermark == NO_WATERMARK) {
        return NO_WATERMARK;
      } else if (bound == Bound.CONSTANT) {
        return watermark - after;
      }
      return lefts.values().stream()
          .flatMap(List::stream)
          .mapToLong(held -> requireNonNull(held.event.time()) - 1)
          .reduce(watermark, Math::min);
    }

    @Override
    public boolean evicts() {
      return bound != Bound.NONE;
    }

    private void add(Event event, boolean isLeft, ModelBatch batch, List<Event> out) {
      Long time = event.time();
      if (time != null && time <= batch.late()) {
        batch.reject("late");
      } else if (time == null && bound != Bound.NONE && keepsUnmatched(isLeft)) {
        out.add(isLeft ? row(event, null) : row(null, event));
      } else if (time == null) {
        batch.reject("noEventTime");
      } else if (event.id() != NULL_ID || keepsUnmatched(isLeft)) {
        Held held =
            new Held(
                event,
                bound == Bound.NONE
                    ? NEVER
                    : isLeft ? latestOf(event) : requireNonNull(time) + before);
        String key = Event.words(event.key(), event.id() % modulus);
        for (Held other : (isLeft ? rights : lefts).getOrDefault(key, List.of())) {
          match(isLeft ? held : other, isLeft ? other : held, out);
        }
        (isLeft ? lefts : rights).computeIfAbsent(key, unused -> new ArrayList<>()).add(held);
      }
    }

    private void match(Held one, Held other, List<Event> out) {
      if (meets(one.event, other.event)) {
        if (!asksExistence() || (how == How.SEMI && !one.matched)) {
          out.add(row(one.event, other.event));
        }
        one.matched = true;
        other.matched = true;
      }
    }

    private void evict(boolean isLeft, ModelBatch batch, List<Event> out) {
      for (List<Held> rows : (isLeft ? lefts : rights).values()) {
        rows.stream()
            .filter(
                held -> held.expiry <= batch.closing() && !held.matched && keepsUnmatched(isLeft))
            .forEach(held -> out.add(isLeft ? row(held.event, null) : row(null, held.event)));
        rows.removeIf(held -> held.expiry <= batch.closing());
      }
    }
  }
}
