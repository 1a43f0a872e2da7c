package dev.segue.expressions.function;

import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.vector.BytesVector;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Something compiled from an argument, such as a pattern, and kept for the rows that have the same.
 */
public final class CompiledArgument<T> {
  /** A column may have a pattern for each row, so only so many are kept, and no long ones. */
  private static final int MOST_KEPT = 512;

  private static final int LONGEST_KEPT = 256;

  private final Function<String, T> compile;
  private final Map<String, T> earlier = new HashMap<>();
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
      String text = argument.string(row);
      if (earlier.size() == MOST_KEPT) {
        earlier.clear();
      }
      kept =
          text.length() > LONGEST_KEPT
              ? compile.apply(text)
              : earlier.computeIfAbsent(text, compile);
      compiled = kept;
      source = argument.copyBytes(row);
    }
    return kept;
  }
}
