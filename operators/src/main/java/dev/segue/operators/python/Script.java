package dev.segue.operators.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;

/**
 * A user's file, and the class to run from it.
 *
 * @param file the path as messages show it
 */
record Script(String path, String file, String className, String source) {
  static Script read(String path, String className, ConnectorContext context) {
    String file = context.display(path);
    try {
      String source = new String(context.storage().readAll(path), UTF_8);
      return new Script(
          path, file, className, source.startsWith("\uFEFF") ? source.substring(1) : source);
    } catch (NoSuchFileException | FileNotFoundException e) {
      throw new SegueException("the file `" + file + "` does not exist", e);
    } catch (IOException e) {
      throw new SegueException("cannot read the file `" + file + "`: " + e.getMessage(), e);
    }
  }
}
