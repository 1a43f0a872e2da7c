package dev.segue.spi.option;

import dev.segue.spi.error.SegueException;
import java.util.Map;

/** Recognises text that YAML cut at a comma inside braces, which leaves a key with no value. */
final class CommaAdvice {
  private CommaAdvice() {}

  static SegueException addTo(SegueException error, Node.Entries map) {
    if (error.detail().contains("quote")) {
      return error;
    }
    for (Map.Entry<String, Node> entry : map.entries().entrySet()) {
      if (entry.getValue() instanceof Node.Scalar scalar
          && scalar.value() == null
          && scalar.text().isEmpty()) {
        return error.withNote(
            "YAML ends unquoted text at a comma, so it read `"
                + entry.getKey()
                + "` as a key. If that belongs to the value before it, put the whole value in quotes.");
      }
    }
    return error;
  }
}
