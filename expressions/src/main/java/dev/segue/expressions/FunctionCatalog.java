package dev.segue.expressions;

import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.json.JsonFunction;
import dev.segue.expressions.function.nested.NestedFunction;
import dev.segue.expressions.function.number.NumberFunction;
import dev.segue.expressions.function.operator.ConditionalFunction;
import dev.segue.expressions.function.operator.OperatorFunction;
import dev.segue.expressions.function.text.BytesFunction;
import dev.segue.expressions.function.text.PatternFunction;
import dev.segue.expressions.function.text.TextFunction;
import dev.segue.expressions.function.time.TimeFunction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The built-in functions and operators. */
public final class FunctionCatalog {
  /** The families under their headings, in the reference's order. */
  static final List<Map.Entry<String, List<FunctionDefinition>>> FAMILIES =
      List.of(
          family("Operators", OperatorFunction.values()),
          family("Nulls and conditions", ConditionalFunction.values()),
          family("Numbers", NumberFunction.values()),
          family("Text", TextFunction.values()),
          family("Patterns", PatternFunction.values()),
          family("Bytes", BytesFunction.values()),
          family("Time", TimeFunction.values()),
          family("Arrays, maps and structs", NestedFunction.values()),
          family("JSON", JsonFunction.values()),
          family("Generators and windows", StepFunction.values()),
          family("Aggregates", AggregateFunction.values()));

  private static final Map<String, FunctionDefinition> BY_NAME = new HashMap<>();

  static {
    for (Map.Entry<String, List<FunctionDefinition>> family : FAMILIES) {
      for (FunctionDefinition definition : family.getValue()) {
        for (String name : definition.description().allNames()) {
          BY_NAME.put(name, definition);
        }
      }
    }
  }

  private FunctionCatalog() {}

  static @Nullable FunctionDefinition find(String name) {
    return BY_NAME.get(name);
  }

  /** The names that are written like a function's. */
  static List<String> names() {
    return BY_NAME.keySet().stream().filter(name -> name.matches("\\w+")).sorted().toList();
  }

  private static Map.Entry<String, List<FunctionDefinition>> family(
      String heading, FunctionDefinition[] members) {
    return Map.entry(heading, List.of(members));
  }
}
