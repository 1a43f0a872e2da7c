package dev.segue.integration.simulation.graph;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A keyed operator with timers: {@link Tally}.
 *
 * @param expireAfter how long after its last row a key is forgotten, or 0
 */
record Keyed(Edge input, boolean byArrival, int gap, boolean resets, int expireAfter)
    implements Step {
  static Step draw(GraphDrawer drawer) {
    return draw(drawer.random(), drawer.withWatermark(drawer.input()));
  }

  static Keyed draw(Random random, Edge input) {
    return new Keyed(
        input,
        input.traits().isOrdered() && random.nextInt(3) == 0,
        1 + random.nextInt(12),
        random.nextBoolean(),
        random.nextBoolean() ? 0 : 1 + random.nextInt(20));
  }

  @Override
  public List<Edge> inputs() {
    return List.of(input);
  }

  @Override
  public Traits traits() {
    return new Traits(false, input.traits().isAggregated(), input.traits().delay(), List.of());
  }

  @Override
  public Dataset<Row> apply(Datasets datasets) {
    return datasets.of(input).groupBy("key").operator(Tally.class, properties());
  }

  Map<String, Object> properties() {
    Map<String, Object> properties =
        new HashMap<>(
            Map.of("gap", gap, "resets", resets, "seesOrder", input.traits().isOrdered()));
    if (byArrival) {
      properties.put("order", "arrival");
    }
    if (expireAfter > 0) {
      properties.put("expireAfter", expireAfter + "s");
    }
    return properties;
  }

  @Override
  public StepModel model() {
    return new StepModel() {
      private final List<Event> held = new ArrayList<>();
      private final Map<String, Key> keys = new TreeMap<>();

      @Override
      public List<Event> run(ModelBatch batch) {
        for (Event event : batch.rows(input)) {
          if (event.time() == null) {
            batch.reject("noEventTime");
          } else if (event.time() <= batch.late()) {
            batch.reject("late");
          } else {
            held.add(event);
          }
        }
        List<Event> due =
            byArrival
                ? List.copyOf(held)
                : held.stream()
                    .filter(event -> event.time() <= batch.closing())
                    .sorted(Comparator.comparing(Event::time))
                    .toList();
        held.removeIf(event -> byArrival || event.time() <= batch.closing());
        List<Event> results = new ArrayList<>();
        for (Event event : due) {
          Key key = keys.computeIfAbsent(event.key(), Key::new);
          if (!byArrival) {
            key.passTime(event.time() - 1, batch, results);
          }
          key.take(event, results);
        }
        keys.values().forEach(key -> key.passTime(batch.closing(), batch, results));
        return results;
      }

      @Override
      public boolean evicts() {
        return true;
      }
    };
  }

  private final class Key {
    private final String name;
    private final List<Integer> values = new ArrayList<>();
    private final Set<Integer> remainders = new HashSet<>();
    private final TreeSet<Long> timers = new TreeSet<>();
    private int count;
    private long expiry = StepModel.NEVER;

    Key(String name) {
      this.name = name;
    }

    void take(Event event, List<Event> results) {
      long time = event.time();
      count++;
      values.add(event.value());
      remainders.add(event.value() % 3);
      timers.removeIf(timer -> resets || (timer == time && event.value() % 5 == 0));
      timers.add(time + gap);
      if (expireAfter > 0) {
        expiry =
            expiry == StepModel.NEVER ? time + expireAfter : Math.max(expiry, time + expireAfter);
      }
      if (input.traits().isOrdered()) {
        results.add(new Event(event.id(), time, name, event.value(), "row " + count));
      }
    }

    void passTime(long through, ModelBatch batch, List<Event> results) {
      while (!timers.isEmpty() && timers.first() <= Math.min(through, expiry)) {
        long time = timers.pollFirst();
        int factor = input.traits().isOrdered() ? 3 : 1;
        int digest = values.stream().reduce(0, (sum, value) -> (factor * sum + value) % 97);
        results.add(new Event(count, time, name, digest, "timer " + remainders.size()));
        if (count <= 2) {
          clear();
          continue;
        }
        count /= 2;
        remainders.remove(0);
        if (batch.closing() != StepModel.END) {
          timers.add(time + gap);
        }
      }
      if (expiry <= through) {
        clear();
        timers.clear();
        expiry = StepModel.NEVER;
      }
    }

    private void clear() {
      count = 0;
      values.clear();
      remainders.clear();
    }
  }
}
