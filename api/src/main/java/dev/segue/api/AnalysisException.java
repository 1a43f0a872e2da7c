package dev.segue.api;

import dev.segue.spi.error.SegueException;
import java.util.function.Supplier;

/** A query was refused before any batch. The message says what is wrong, and what to do. */
public final class AnalysisException extends RuntimeException {
  AnalysisException(String message) {
    super(message);
  }

  private AnalysisException(SegueException refusal) {
    super(refusal.getMessage(), refusal);
  }

  /** Runs some of the engine's code, and translates its refusal. */
  static <T> T translating(Supplier<T> action) {
    try {
      return action.get();
    } catch (SegueException e) {
      throw new AnalysisException(e);
    }
  }
}
