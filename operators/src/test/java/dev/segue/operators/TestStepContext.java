package dev.segue.operators;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StreamType;
import dev.segue.storage.Storage;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** What {@link StepHarness} plans a step with. It has no files. */
record TestStepContext(
    List<StreamType> inputs, OutputMode outputMode, Optional<StateLayout> storedLayout)
    implements StepContext {
  static final Environment ENVIRONMENT = new Environment(List.of(), () -> 0);

  @Override
  public boolean isUsed(int column) {
    return true;
  }

  @Override
  public Kernel compile(Expression expression, StreamType columns) {
    return new ExpressionCompiler(columns.schema(), columns.hidden(), ENVIRONMENT)
        .compile(expression);
  }

  @Override
  public Environment environment() {
    return ENVIRONMENT;
  }

  @Override
  public ClassLoader classLoader() {
    return TestStepContext.class.getClassLoader();
  }

  @Override
  public Resources resources() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Storage storage() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Clock clock() {
    return Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
  }

  @Override
  public String resolve(String path) {
    return path;
  }

  @Override
  public String display(String path) {
    return path;
  }

  @Override
  public void warn(String message) {
    throw new AssertionError("unexpected warning: " + message);
  }
}
