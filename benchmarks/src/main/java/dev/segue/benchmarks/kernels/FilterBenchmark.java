package dev.segue.benchmarks.kernels;

import dev.segue.execution.binding.LateBoundOperator;
import dev.segue.planner.binding.ReferenceRewriter;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.binding.Scope;
import dev.segue.planner.context.Catalog;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.context.StepRequest;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.Rejection;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.step.Variables;
import dev.segue.spi.step.Watermarks;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.LocalStorage;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Runs {@code filter: amount > $least} through the late-bound wrapper, beside the same filter with
 * a constant. The two should differ by less than 5%, which takes several forks to see.
 */
@Fork(
    value = 3,
    jvmArgsAppend = {"-Xmx1g", "-XX:+UseParallelGC"})
public class FilterBenchmark extends KernelBenchmark {
  private static final String STEP = "filter";
  private static final ClassLoader LOADER = FilterBenchmark.class.getClassLoader();
  private static final PlannerContext PLANNER =
      new PlannerContext(
          new PlannerContext.Settings(".", Map.of(), List.of()),
          Catalog.load(LOADER),
          new LocalStorage(),
          LOADER,
          Clock.systemUTC(),
          System.err::println);

  private final List<Batch> batches = SampleEvents.batches();
  private final Variables variables =
      new Variables(Map.of("least", new Expression.Literal(Primitive.DOUBLE, 10.0)));
  private final Operator constant = build(rewrite("amount > 10D").properties());
  private final Operator lateBound =
      new LateBoundOperator(rewrite("amount > $least"), FilterBenchmark::build);

  @Benchmark
  public void constant(Blackhole sink) throws IOException {
    run(constant, sink::consume);
  }

  @Benchmark
  public void variable(Blackhole sink) throws IOException {
    run(lateBound, sink::consume);
  }

  private void run(Operator filter, Emitter out) throws IOException {
    filter.register(variables);
    for (Batch batch : batches) {
      filter.process(0, batch, out);
    }
    filter.finish(out);
  }

  private static Rewritten rewrite(String condition) {
    return ReferenceRewriter.rewrite(
        NodeWriter.write(condition),
        PLANNER.catalog().step(STEP).propertiesType(),
        Optional.empty(),
        new Scope(Map.of("least", Primitive.DOUBLE), Map.of()));
  }

  private static Operator build(Node properties) {
    return PLANNER
        .inspect(
            new StepRequest(STEP, List.of(StreamType.of(SampleEvents.SCHEMA)), OutputMode.APPEND),
            properties)
        .operator()
        .get();
  }

  /** A filter uses nothing of its context but {@code emit}. */
  private interface Emitter extends OperatorContext {
    @Override
    default Watermarks watermarks() {
      return Watermarks.NONE;
    }

    @Override
    default long batchId() {
      return 0;
    }

    @Override
    default long numberRows(int count) {
      return 0;
    }

    @Override
    default boolean keepsFailedRows() {
      return false;
    }

    @Override
    default void reject(Rejection reason, StructType columns, Batch rows, String message) {
      throw new UnsupportedOperationException();
    }

    @Override
    default <T> T table(int input, Class<T> type, Function<List<Batch>, T> build) {
      throw new UnsupportedOperationException();
    }
  }
}
