package dev.segue.expressions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.segue.expressions.accumulator.AggregateFunction;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.Generator;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.DataType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The built-in functions and operators. An index of their names lets a job load only the families
 * that it uses.
 */
public final class FunctionCatalog {
  /**
   * A line for each family: its name, then its functions'. {@code FunctionReferenceTest} writes it.
   */
  static final String INDEX = "function-index.txt";

  private static final Map<String, Family> FAMILIES = readIndex();
  private static final Map<String, FunctionDefinition> LOADED = new ConcurrentHashMap<>();

  private FunctionCatalog() {}

  /** The generator that an expression calls at its top, if it does. */
  public static Optional<Generator> generatorOf(Expression expression) {
    return calledBy(expression, Family.GENERATORS).map(Generator.class::cast);
  }

  /** The aggregate that an expression calls at its top, if it does. */
  public static Optional<AggregateFunction> aggregateOf(Expression expression) {
    return calledBy(expression, Family.AGGREGATES)
        .or(() -> calledBy(expression, Family.STATISTICS))
        .map(AggregateFunction.class::cast);
  }

  /** The type that a function such as {@code int(x)} casts to. */
  public static Optional<DataType> castBy(String name) {
    return FAMILIES.get(name) == Family.CONVERSIONS
        ? Optional.of(TypeParser.parseType(name))
        : Optional.empty();
  }

  /** One name for a function and all its synonyms. Any other name stays as it is. */
  public static String mainNameOf(String name) {
    // Casts share a definition but not a meaning.
    FunctionDefinition definition = FAMILIES.get(name) == Family.CONVERSIONS ? null : find(name);
    return definition == null ? name : definition.description().allNames().get(0);
  }

  private static Optional<FunctionDefinition> calledBy(Expression expression, Family family) {
    return expression instanceof Expression.Call call && FAMILIES.get(call.name()) == family
        ? Optional.ofNullable(find(call.name()))
        : Optional.empty();
  }

  static @Nullable FunctionDefinition find(String name) {
    Family family = FAMILIES.get(name);
    if (family != null && !LOADED.containsKey(name)) {
      for (FunctionDefinition definition : family.members()) {
        for (String each : definition.description().allNames()) {
          LOADED.put(each, definition);
        }
      }
    }
    return LOADED.get(name);
  }

  /** The names that are written like a function's. */
  static List<String> names() {
    return FAMILIES.keySet().stream().filter(name -> name.matches("\\w+")).sorted().toList();
  }

  private static Map<String, Family> readIndex() {
    Map<String, Family> families = new HashMap<>();
    try (InputStream in = requireNonNull(FunctionCatalog.class.getResourceAsStream(INDEX))) {
      for (String line : new String(in.readAllBytes(), UTF_8).split("\n")) {
        String[] words = line.strip().split(" ");
        for (int i = 1; i < words.length; i++) {
          families.put(words[i], Family.valueOf(words[0]));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return families;
  }
}
