package dev.segue.connectors.kafka.client;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import java.io.IOException;

/** Reads the files that options name. */
public final class OptionFiles {
  private OptionFiles() {}

  /** A file's bytes. It throws if there is no such file. */
  public static byte[] read(String option, String given, ConnectorContext context)
      throws IOException {
    String path = context.resolve(given);
    if (context.storage().stat(path).filter(file -> !file.isFolder()).isEmpty()) {
      throw new SegueException(
          "`" + option + "`: there is no file `" + context.display(path) + "`.");
    }
    return context.storage().readAll(path);
  }
}
