package dev.segue.integration.simulation.graph;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.Watermark;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Random;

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
  public Dataset<Row> apply(Datasets datasets) {
    return datasets
        .of(input)
        .withWatermark("ts", Watermark.delay(Duration.ofSeconds(delay)).hold(hold));
  }

  @Override
  public StepModel model() {
    return new StepModel() {
      private long greatest = NO_WATERMARK;
      private long reached = NO_WATERMARK;

      @Override
      public void prepare(Reading reading) {
        long allowed = greatest == NO_WATERMARK ? NO_WATERMARK : greatest - delay;
        reached = Math.max(reached, Math.min(allowed, hold ? leastWaiting(reading) - 1 : NEVER));
        if (hold) {
          input.traits().timeSources().forEach(source -> reading.align(source, greatest));
        }
      }

      @Override
      public List<Event> run(ModelBatch batch) {
        batch.rows(input).stream()
            .map(Event::time)
            .filter(Objects::nonNull)
            .forEach(time -> greatest = Math.max(greatest, time));
        return batch.rows(input);
      }

      @Override
      public long watermarkAfter(long watermark) {
        return reached;
      }
    };
  }

  private long leastWaiting(Reading reading) {
    return input.traits().timeSources().stream()
        .flatMap(source -> reading.waiting(source).stream())
        .flatMapToLong(file -> file.times())
        .min()
        .orElse(StepModel.NEVER);
  }
}
