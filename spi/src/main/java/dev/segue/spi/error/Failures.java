package dev.segue.spi.error;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.storage.StorageUnavailableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Converts any exception to one that can be shown to a user. */
public final class Failures {
  private Failures() {}

  /** The failure itself if it is meant for users already, and else a plain account of it. */
  public static SegueException explain(Throwable failure) {
    if (failure instanceof SegueException known) {
      return known;
    } else if (failure instanceof UncheckedIOException unchecked) {
      return explain(requireNonNull(unchecked.getCause()));
    } else if (failure instanceof StorageUnavailableException) {
      return new UnavailableException(String.valueOf(failure.getMessage()), failure);
    } else if (failure instanceof IOException io) {
      return explainStorage(io);
    } else if (failure instanceof OutOfMemoryError) {
      return new SegueException(
              "ran out of memory, with a heap of "
                  + (Runtime.getRuntime().maxMemory() >> 20)
                  + " MB.",
              failure)
          .withNote("SEGUE_JAVA_OPTS=-Xmx gives more heap. Nothing committed is lost.");
    } else if (failure instanceof StackOverflowError) {
      return new SegueException(
          "an expression or a regular expression is too deep to evaluate.", failure);
    }
    return new SegueException("unexpected " + failure, failure)
        .withNote("Run with --verbose for the stack trace.");
  }

  private static SegueException explainStorage(IOException failure) {
    String message = requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    if (failure instanceof NoSuchFileException) {
      return new SegueException("there is no file " + message, failure);
    } else if (failure instanceof AccessDeniedException) {
      return new SegueException("permission denied: " + message, failure);
    } else if (failure instanceof FileAlreadyExistsException
        || failure instanceof NotDirectoryException) {
      return new SegueException("a file is in the way: " + message, failure);
    } else if (message.contains("No space left") || message.contains("quota exceeded")) {
      return new SegueException("the disk is full: " + message, failure)
          .withNote("Nothing committed is lost. Make room, and run again.");
    }
    // The JDK's messages are fragments and need a prefix. The storage layer's are whole sentences.
    return new SegueException(
        message.endsWith(".") || message.contains("\n")
            ? message
            : "a read or write failed: " + message,
        failure);
  }
}
