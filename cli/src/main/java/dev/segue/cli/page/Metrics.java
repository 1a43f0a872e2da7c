package dev.segue.cli.page;

import dev.segue.cli.watch.QueryWatch;
import dev.segue.cli.watch.Totals;
import dev.segue.job.run.Progress;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.RunningQuery;
import dev.segue.job.run.SourceStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The queries' meters, each tagged with its query's name. */
final class Metrics implements AutoCloseable {
  private static final String QUERY = "query";

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  Metrics() {
    new JvmMemoryMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
  }

  /** Registers a query's meters when it starts, and times its batches. */
  QueryObserver observer(QueryWatch watch) {
    return new QueryObserver() {
      @Override
      public void started(RunningQuery query) {
        register(query, watch);
      }

      @Override
      public void progressed(Progress batch) {
        batchTimer(batch.name()).record(Duration.ofMillis(batch.batchDuration()));
      }
    };
  }

  /** The meters in Prometheus's text format. */
  String scrape() {
    return registry.scrape();
  }

  @Override
  public void close() {
    registry.close();
  }

  private void register(RunningQuery query, QueryWatch watch) {
    String name = query.status().name();
    Tags tags = Tags.of(QUERY, name);
    registry.getMeters().stream()
        .filter(meter -> name.equals(meter.getId().getTag(QUERY)))
        .forEach(registry::remove);
    batchTimer(name);
    counter("rows.read", "Rows read in this run", tags, watch, Totals::rowsRead);
    counter("rows.written", "Rows written in this run", tags, watch, Totals::rowsWritten);
    counter(
        "rows.late",
        "Rows dropped behind the watermark in this run",
        tags,
        watch,
        Totals::lateRows);
    counter(
        "rows.malformed",
        "Malformed records rejected in this run",
        tags,
        watch,
        Totals::malformedRows);
    counter(
        "rows.timeless",
        "Rows rejected for lack of an event time in this run",
        tags,
        watch,
        Totals::rowsWithoutEventTime);
    counter(
        "rows.failed", "Rows on which a step failed in this run", tags, watch, Totals::failedRows);
    gauge("running", "1 while the query runs", tags, () -> watch.hasEnded() ? 0 : 1);
    gauge(
        "retrying",
        "1 while a broker or store is being retried",
        tags,
        () -> query.outage().isPresent() ? 1 : 0);
    gauge("batch.id", "The last committed batch", tags, () -> query.status().batchId());
    gauge("state.rows", "Rows held in state", tags, () -> query.status().stateRows());
    gauge(
        "watermark.seconds",
        "The watermark, since 1970",
        tags,
        () -> seconds(query.status().watermark()));
    gauge(
        "last.commit.seconds",
        "When the last batch was committed, since 1970",
        tags,
        () -> seconds(query.status().committedAt()));
    for (String unit : List.of("records", "bytes")) {
      gauge(
          "lag." + unit,
          "The " + unit + " that the last batch left waiting",
          tags,
          () ->
              query.status().sources().stream()
                  .filter(source -> source.lagUnit().equals(unit))
                  .mapToLong(SourceStatus::lag)
                  .sum());
    }
    for (int i = 0; i < query.status().sequences().size(); i++) {
      int sequence = i;
      gauge(
          "active.child",
          "The index of a sequence's active child",
          tags.and("sequence", Integer.toString(i)),
          () -> query.status().sequences().get(sequence).activeChildIndex());
    }
  }

  private Timer batchTimer(String query) {
    return Timer.builder("segue.batch.duration")
        .description("How long batches take")
        .tag(QUERY, query)
        .register(registry);
  }

  private void counter(
      String name, String meaning, Tags tags, QueryWatch watch, ToLongFunction<Totals> count) {
    FunctionCounter.builder(
            "segue." + name, watch, watched -> (double) count.applyAsLong(watched.totals()))
        .description(meaning)
        .tags(tags)
        .register(registry);
  }

  private void gauge(String name, String meaning, Tags tags, Supplier<Number> value) {
    Gauge.builder("segue." + name, value).description(meaning).tags(tags).register(registry);
  }

  private static double seconds(@Nullable Instant time) {
    return time == null ? Double.NaN : time.toEpochMilli() / 1e3;
  }
}
