package dev.segue.integration.simulation.graph;

import static java.util.Objects.requireNonNull;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Each row with its key's version at its time. Which of two versions of one time is the last is
 * known only on an ordered edge.
 */
record AsOfJoin(Edge rows, Edge versions, boolean isLeft) implements Step {
  static Step draw(GraphDrawer drawer) {
    Edge rows = drawer.input();
    Edge versions = drawer.otherInput();
    return new AsOfJoin(
        drawer.withWatermark(rows), drawer.withWatermark(versions), drawer.random().nextBoolean());
  }

  @Override
  public List<Edge> inputs() {
    return List.of(rows, versions);
  }

  @Override
  public Traits traits() {
    Traits left = rows.traits();
    Traits right = versions.traits();
    return new Traits(
        false,
        left.isAggregated() || right.isAggregated(),
        IntStream.concat(left.delay().stream(), right.delay().stream()).max(),
        left.timeSources());
  }

  @Override
  public Dataset<Row> apply(Datasets datasets) {
    // A malformed record is noticed only if its id is read, whatever later steps use.
    Dataset<Row> read = datasets.of(versions).filter("id is not null");
    return datasets
        .of(rows)
        .asOfJoin(
            read.selectExpr("key", "ts as since", "id as version"),
            "key",
            isLeft ? "left" : "inner")
        .selectExpr(
            "id",
            "ts",
            "key",
            "value",
            "concat_ws(' ', 'since', cast(since as bigint)"
                + (versions.traits().isOrdered() ? ", version" : "")
                + ") as note");
  }

  @Override
  public StepModel model() {
    return new StepModel() {
      private final List<Event> waiting = new ArrayList<>();
      private final Map<String, NavigableMap<Long, Event>> known = new HashMap<>();

      @Override
      public List<Event> run(ModelBatch batch) {
        // A late version is counted as late, and still holds for the rows to come.
        batch.inTime(batch.rows(versions));
        for (Event version : batch.rows(versions)) {
          if (version.time() != null) {
            versionsOf(version).put(version.time(), version);
          }
        }
        Map<Boolean, List<Event>> leavesAtOnce =
            batch.rows(rows).stream()
                .collect(Collectors.partitioningBy(row -> isLeft && row.time() == null));
        waiting.addAll(batch.inTime(requireNonNull(leavesAtOnce.get(false))));
        return Stream.concat(
                requireNonNull(leavesAtOnce.get(true)).stream(), batch.takeClosed(waiting).stream())
            .flatMap(row -> joined(row, versionsOf(row)).stream())
            .toList();
      }

      @Override
      public boolean evicts() {
        return true;
      }

      private NavigableMap<Long, Event> versionsOf(Event event) {
        return known.computeIfAbsent(event.key(), key -> new TreeMap<>());
      }
    };
  }

  private Optional<Event> joined(Event row, NavigableMap<Long, Event> known) {
    Map.Entry<Long, Event> version = row.time() == null ? null : known.floorEntry(row.time());
    Long since = version == null ? null : version.getKey();
    Integer id = version != null && versions.traits().isOrdered() ? version.getValue().id() : null;
    return since == null && !isLeft
        ? Optional.empty()
        : Optional.of(
            new Event(
                row.id(), row.time(), row.key(), row.value(), Event.words("since", since, id)));
  }
}
