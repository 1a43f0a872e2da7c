package dev.segue.api.internal;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.error.SegueException;
import java.util.List;

/** Builds the errors for failures in a user's code. */
public final class UserCode {
  /** The packages that a user's code calls into. */
  private static final List<String> ENGINE =
      List.of("dev.segue.api.", "dev.segue.operators.", "dev.segue.spi.");

  /** A call of a user's code. */
  @FunctionalInterface
  public interface Action {
    void run() throws Exception;
  }

  /** Carries a user's exception through a method that declares none. */
  public static final class Thrown extends RuntimeException {
    public Thrown(Exception cause) {
      super(cause);
    }
  }

  private UserCode() {}

  /** Runs a user's code, and reports what it throws as a {@link #failure}. */
  public static void run(String subject, Action action) {
    try {
      action.run();
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      throw failure(subject, e);
    }
  }

  /** Names the code that threw, and the exception by type and message. */
  public static SegueException failure(String subject, Throwable caught) {
    Throwable thrown = caught instanceof Thrown ? requireNonNull(caught.getCause()) : caught;
    SegueException failure = new SegueException(subject + " threw " + thrown, thrown);
    for (StackTraceElement frame : thrown.getStackTrace()) {
      if (frame.getModuleName() == null
          && ENGINE.stream().noneMatch(frame.getClassName()::startsWith)) {
        return failure.withNote("at " + frame);
      }
    }
    return failure;
  }
}
