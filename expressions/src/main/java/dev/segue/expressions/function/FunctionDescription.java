package dev.segue.expressions.function;

import java.util.List;

/**
 * How a function is called, its row in the reference, and its methods in the Java API.
 *
 * @param names its name and then any aliases, with spaces between
 * @param result the example's value, cast to a string
 * @param java the parameters of each method, with semicolons between. {@code *} stands for those
 *     that the signature spells: a Column, then Objects. A {@code Name} is a String that names a
 *     column, and {@code Names} are one or more.
 */
public record FunctionDescription(
    String names, String signature, String summary, String example, String result, String java) {
  /** For a function that also takes a column by its name. */
  public static final String OR_BY_NAME = "*; Name column";

  /** For a function whose Java methods are written by hand, or that has none. */
  public static final String NONE = "";

  public FunctionDescription(
      String names, String signature, String summary, String example, String result) {
    this(names, signature, summary, example, result, "*");
  }

  public FunctionDescription inJava(String methods) {
    return new FunctionDescription(names, signature, summary, example, result, methods);
  }

  public List<String> allNames() {
    return List.of(names.split(" ", -1));
  }
}
