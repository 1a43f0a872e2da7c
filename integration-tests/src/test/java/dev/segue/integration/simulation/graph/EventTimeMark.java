package dev.segue.integration.simulation.graph;

import dev.segue.api.Dataset;
import dev.segue.api.Watermark;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.LongStream;

/** A {@code watermark} step on {@code ts}, with or without the hold. */
record EventTimeMark(Edge input, int delay, boolean hold) implements Step {
  static Step draw(GraphDrawer drawer) {
    return draw(drawer.random(), drawer.input());
  }

  static Step draw(Random random, Edge input) {
    return new EventTimeMark(input, random.nextInt(15), random.nextBoolean());
  }

  @Override
  public List<Edge> inputs() {
    return List.of(input);
  }

  @Override
  public Traits traits() {
    Traits before = input.traits();
    return new Traits(
        before.isOrdered(), before.isAggregated(), OptionalInt.of(delay), before.timeSources());
  }

  @Override
  public Dataset apply(Datasets datasets) {
    return datasets
        .of(input)
        .withWatermark("ts", Watermark.delay(Duration.ofSeconds(delay)).hold(hold));
  }

  @Override
  public StepModel model() {
    return new StepModel() {
      private long allowed = NO_WATERMARK;
      private long reached = NO_WATERMARK;

      @Override
      public void prepare(int batchId) {
        reached = Math.max(reached, Math.min(allowed, hold ? leastWaiting(batchId) - 1 : NEVER));
      }

      @Override
      public List<Event> run(ModelBatch batch) {
        times(batch.rows(input)).forEach(time -> allowed = Math.max(allowed, time - delay));
        return batch.rows(input);
      }

      @Override
      public long watermarkAfter(long watermark) {
        return reached;
      }
    };
  }

  private long leastWaiting(int batchId) {
    return input.traits().timeSources().stream()
        .flatMap(source -> source.waitingAt(batchId).stream())
        .flatMapToLong(file -> times(file.events()))
        .min()
        .orElse(StepModel.NEVER);
  }

  private static LongStream times(List<Event> events) {
    return events.stream().map(Event::time).filter(Objects::nonNull).mapToLong(Long::longValue);
  }
}
