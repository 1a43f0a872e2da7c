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
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the rows or records that a user's code gives for a batch, and passes them on in batches.
 */
final class RowCollector implements Consumer<@Nullable Object> {
  private final StreamType input;
  private final StructType output;
  private final Batch rows;
  private final BatchConsumer out;
  private final StructBuilder built;
  private int[] sources;
  private int source;
  private volatile boolean hasEnded;

  /** Calls a user's code for one row of the input. */
  interface Call {
    void apply(Object row, Consumer<@Nullable Object> out) throws Exception;
  }

  /** Carries the engine's own failure through the user's code, so that it is not blamed on that. */
  private static final class Passing extends RuntimeException {
    Passing(Exception cause) {
      super(cause);
    }
  }

  RowCollector(StreamType input, StructType output, Batch rows, BatchConsumer out) {
    this.input = input;
    this.output = output;
    this.rows = rows;
    this.out = out;
    built = new StructBuilder(output, rows.size());
    sources = new int[Batch.ROWS];
  }

  /** Runs the code over every row. The subject names that code in errors. */
  void run(RowReader<?> reader, String subject, Call call) throws IOException {
    for (source = 0; source < rows.size(); source++) {
      Object row = reader.read(rows, source);
      try {
        call.apply(row, this);
      } catch (Passing e) {
        if (e.getCause() instanceof IOException failure) {
          throw failure;
        }
        throw (RuntimeException) requireNonNull(e.getCause());
      } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
        throw UserCode.failure(subject, e);
      }
    }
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
      if (built.size() == sources.length) {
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
    sources[built.size()] = source;
    try {
      built.appendValue(EngineValues.fieldsOf(output, row));
    } catch (SegueException e) {
      throw e.within("a result does not fit the output's columns");
    }
  }

  private void flush() throws IOException {
    int count = built.size();
    if (count > 0) {
      int[] taken = sources;
      sources = new int[Batch.ROWS];
      out.accept(input.derive(rows, built.buildBatch().columns(), taken, count));
    }
  }
}
