package dev.segue.expressions.function;

import java.util.List;

/**
 * How a function is called, and its row in the reference.
 *
 * @param names its name and then any aliases, with spaces between
 * @param result the example's value, cast to a string
 */
public record FunctionDescription(
    String names, String signature, String summary, String example, String result) {
  public List<String> allNames() {
    return List.of(names.split(" ", -1));
  }
}
