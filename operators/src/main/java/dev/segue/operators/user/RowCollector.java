package dev.segue.operators.user;

import static java.util.Objects.requireNonNull;

import dev.segue.api.internal.EngineValues;
import dev.segue.api.internal.RowReader;
import dev.segue.api.internal.UserCode;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers the rows or records that a user's code gives, and passes them on in batches. */
final class RowCollector implements Consumer<@Nullable Object> {
  private final StructType output;
  private final Results out;
  private final StructBuilder built;
  private int[] sources = new int[Batch.ROWS];
  private int source;
  private boolean isAttempting;
  private volatile boolean hasEnded;

  /** Calls a user's code for one row of the input. */
  interface Call {
    void apply(Object row, Consumer<@Nullable Object> out) throws Exception;
  }

  /** Takes results, with the input row that each came from. */
  private interface Results {
    void accept(Batch results, int[] sources) throws IOException;
  }

  /** Carries the engine's own failure through the user's code, so that it is not blamed on that. */
  private static final class Passing extends RuntimeException {
    Passing(Exception cause) {
      super(cause);
    }
  }

  /** A collector for a step with state, whose results belong to no one row. */
  RowCollector(StructType output, BatchConsumer out) {
    this(
        output,
        Batch.ROWS,
        (results, sources) -> {
          for (int from = 0; from < results.size(); from += Batch.ROWS) {
            int to = Math.min(results.size(), from + Batch.ROWS);
            out.accept(
                to - from == results.size()
                    ? results
                    : results.select(Vectors.range(from, to), to - from));
          }
        });
  }

  private RowCollector(StructType output, int expectedRows, Results out) {
    this.output = output;
    this.out = out;
    built = new StructBuilder(output, expectedRows);
  }

  /** Runs a stateless step's code over every row. The subject names that code in errors. */
  static void forEachRow(
      StreamType input,
      StructType output,
      Batch rows,
      BatchConsumer out,
      RowReader<?> reader,
      String subject,
      Call call)
      throws IOException {
    RowCollector collector =
        new RowCollector(
            output,
            rows.size(),
            (results, sources) ->
                out.accept(input.derive(rows, results.columns(), sources, results.size())));
    for (; collector.source < rows.size(); collector.source++) {
      Object row = reader.read(rows, collector.source);
      collector.call(subject, () -> call.apply(row, collector));
    }
    collector.end();
  }

  /** Runs code that may give it rows. */
  void call(String subject, UserCode.Action action) throws IOException {
    try {
      action.run();
    } catch (Passing e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw (RuntimeException) requireNonNull(e.getCause());
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      throw UserCode.failure(subject, e);
    }
  }

  /**
   * As {@link #call}, but a failure that a row can be blamed for is returned, and then none of the
   * code's rows count.
   */
  Optional<SegueException> attempt(String subject, UserCode.Action action) throws IOException {
    int before = built.size();
    isAttempting = true;
    try {
      call(subject, action);
    } catch (SegueException e) {
      if (e.isFatal()) {
        throw e;
      }
      built.truncate(before);
      return Optional.of(e);
    } finally {
      isAttempting = false;
    }
    if (built.size() >= Batch.ROWS) {
      flush();
    }
    return Optional.empty();
  }

  /** Passes on the last rows, and takes no more. */
  void end() throws IOException {
    hasEnded = true;
    flush();
  }

  @Override
  public void accept(@Nullable Object row) {
    if (hasEnded) {
      throw new IllegalStateException(
          "`out` takes rows only until the call that got it returns. Do not keep it for later.");
    }
    try {
      append(row);
      if (built.size() == Batch.ROWS && !isAttempting) {
        flush();
      }
    } catch (IOException | RuntimeException e) {
      throw new Passing(e);
    }
  }

  private void append(@Nullable Object row) {
    if (row == null) {
      throw new SegueException("a result is null. Use `flatMap` or `filter` to leave a row out.");
    }
    if (!isAttempting) {
      sources[built.size()] = source;
    }
    try {
      built.appendValue(EngineValues.fieldsOf(output, row));
    } catch (SegueException e) {
      throw e.within("a result does not fit the output's columns");
    }
  }

  private void flush() throws IOException {
    if (built.size() > 0) {
      int[] taken = sources;
      sources = new int[Batch.ROWS];
      out.accept(built.buildBatch(), taken);
    }
  }
}
