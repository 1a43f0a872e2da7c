package dev.segue.cli;

import static java.util.Objects.requireNonNullElse;

import dev.segue.cli.terminal.Terminal;
import dev.segue.spi.error.SegueException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Shows a failure as a few lines on standard error. */
record FailurePrinter(Terminal terminal, Detail detail) {
  private static final int MOST_CAUSES = 20;

  /** How much is shown. */
  enum Detail {
    MESSAGE,
    TRACE
  }

  void show(Throwable failure) {
    show(failure, "Segue failed unexpectedly");
  }

  /**
   * Shows a failure. One that is no {@link SegueException} follows some words that say what failed.
   */
  void show(Throwable failure, String blame) {
    if (failure instanceof SegueException) {
      terminal.error(String.valueOf(failure.getMessage()));
    } else if (failure instanceof OutOfMemoryError) {
      terminal.error(
          "out of memory, with a heap of "
              + (Runtime.getRuntime().maxMemory() >> 20)
              + " MiB.\n  Raise it, as in SEGUE_JAVA_OPTS=-Xmx8g.");
    } else {
      terminal.error(
          blame
              + ": "
              + failure
              + (detail == Detail.TRACE ? "" : "\n  `--verbose` shows the stack trace."));
    }
    if (detail == Detail.TRACE) {
      failure.printStackTrace(terminal.err());
    }
  }

  /** The engine's own explanation, if a failure or one of its causes is one. */
  static Optional<SegueException> explanation(Throwable failure) {
    return causes(failure)
        .filter(SegueException.class::isInstance)
        .map(SegueException.class::cast)
        .findFirst();
  }

  /** A failure, and then its causes. */
  static Stream<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES);
  }

  /** Why a file could not be used, without its path. */
  static String reason(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    } else if (failure instanceof FileSystemException system) {
      return requireNonNullElse(
          system.getReason(),
          failure instanceof NoSuchFileException
              ? "no such file or folder"
              : "a file is in the way");
    }
    return String.valueOf(failure.getMessage());
  }
}
