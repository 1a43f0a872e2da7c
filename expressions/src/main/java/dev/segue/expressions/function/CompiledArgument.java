package dev.segue.expressions.function;

import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.vector.BytesVector;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Something compiled from an argument, such as a pattern, and kept while the argument stays the
 * same.
 */
public final class CompiledArgument<T> {
  private final Function<String, T> compile;
  private byte[] source = {};
  private @Nullable T compiled;

  /** A constant is compiled at once, so that a bad one is refused before any row is read. */
  public CompiledArgument(CallSite call, KernelNode argument, Function<String, T> compile) {
    this.compile =
        text -> {
          try {
            return compile.apply(text);
          } catch (SegueException e) {
            throw call.error(e.detail());
          }
        };
    if (argument instanceof Constant constant && !constant.single().isNull(0)) {
      at((BytesVector) constant.single(), 0);
    }
  }

  public T at(BytesVector argument, int row) {
    T kept = compiled;
    if (kept == null
        || argument.length(row) != source.length
        || !Utf8Ranges.matchesAt(source, 0, argument, row)) {
      kept = compile.apply(argument.string(row));
      compiled = kept;
      source = argument.copyBytes(row);
    }
    return kept;
  }
}
