package dev.segue.formats;

import dev.segue.spi.error.SegueException;
import org.jspecify.annotations.Nullable;

/** A file ends too early. It was cut short, or is still being written. */
public final class UnfinishedFileException extends SegueException {
  public UnfinishedFileException(String detail, @Nullable Throwable cause) {
    super(detail, cause);
  }
}
