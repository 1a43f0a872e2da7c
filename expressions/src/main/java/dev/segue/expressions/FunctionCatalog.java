package dev.segue.expressions;

import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.json.JsonBuiltins;
import dev.segue.expressions.function.nested.NestedBuiltins;
import dev.segue.expressions.function.number.NumberBuiltins;
import dev.segue.expressions.function.operator.ConditionalBuiltins;
import dev.segue.expressions.function.operator.OperatorBuiltins;
import dev.segue.expressions.function.text.BytesBuiltins;
import dev.segue.expressions.function.text.PatternBuiltins;
import dev.segue.expressions.function.text.TextBuiltins;
import dev.segue.expressions.function.time.TimeBuiltins;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The built-in functions and operators. */
public final class FunctionCatalog {
  /** The families under their headings, in the reference's order. */
  static final List<Map.Entry<String, List<FunctionDefinition>>> FAMILIES =
      List.of(
          family("Operators", OperatorBuiltins.ALL),
          family("Nulls and conditions", ConditionalBuiltins.ALL),
          family("Numbers", NumberBuiltins.ALL),
          family("Text", TextBuiltins.ALL),
          family("Patterns", PatternBuiltins.ALL),
          family("Bytes", BytesBuiltins.ALL),
          family("Time", TimeBuiltins.ALL),
          family("Arrays, maps and structs", NestedBuiltins.ALL),
          family("JSON", JsonBuiltins.ALL),
          family("Generators and windows", StepBuiltins.ALL),
          family("Aggregates", List.of(AggregateFunction.values())),
          family("Before `over`", StepBuiltins.OVER));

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
      String heading, List<FunctionDefinition> members) {
    return Map.entry(heading, members);
  }
}
