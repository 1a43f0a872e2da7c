package dev.segue.integration.api;

import static dev.segue.api.Functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Column;
import dev.segue.api.Functions;
import dev.segue.api.Schema;
import dev.segue.api.TernaryOperator;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionParser;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FunctionsTest {
  private static final List<Method> METHODS =
      Stream.of(Functions.class.getMethods())
          .filter(method -> Modifier.isStatic(method.getModifiers()))
          .toList();

  @Test
  void everyFunctionOfTheCatalogHasAMethod() throws ReflectiveOperationException {
    Method find = catalogMethod("find", String.class);
    Set<Object> covered = new HashSet<>();
    for (String operator :
        List.of(
            "if",
            "in",
            "between",
            "and",
            "or",
            "div",
            "%",
            "case",
            "int",
            "like_any",
            "like_all",
            "ilike_any",
            "ilike_all",
            "percentile_cont",
            "percentile_disc")) {
      covered.add(find.invoke(null, operator));
    }
    for (Method method : METHODS) {
      covered.add(find.invoke(null, method.getName()));
    }
    for (String name : catalog()) {
      assertThat(find.invoke(null, name)).as(name).isIn(covered);
    }
  }

  @Test
  void aLambdasParametersHideNeitherColumnsNorOuterParameters() {
    assertThat(
            Functions.transform(
                col("a"),
                x -> Functions.filter(col("b"), (y, i) -> y.plus(i).gt(x.plus(col("X_1"))))))
        .isEqualTo(
            Functions.expr("transform(a, x_4 -> filter(b, (x_2, x_3) -> x_2 + x_3 > x_4 + X_1))"));
  }

  @Test
  void anInheritedMethodCanBeReferredTo() {
    assertThat(Stream.of(col("a")).map(Functions::upper).map(Functions::hour).map(Functions::max))
        .containsExactly(Functions.expr("max(hour(upper(a)))"));
  }

  @Test
  void everyMethodCallsAFunctionOfTheCatalog() throws ReflectiveOperationException {
    List<String> catalog = catalog();
    for (Method method : METHODS) {
      if (!method.getName().toLowerCase(Locale.ROOT).startsWith("call")) {
        Object column =
            method.invoke(
                null, Stream.of(method.getParameterTypes()).map(FunctionsTest::example).toArray());
        assertThat(ExpressionParser.parse(column.toString()).find(Expression.Call.class))
            .as(method.toString())
            .allMatch(
                call ->
                    catalog.contains(call.name())
                        || call.name().equals("-")
                        || call.name().equals("case"));
      }
    }
  }

  private static Object example(Class<?> type) {
    Map<Class<?>, Object> examples =
        Map.ofEntries(
            Map.entry(String.class, "a"),
            Map.entry(String[].class, new String[] {"a"}),
            Map.entry(Column[].class, new Column[] {col("a")}),
            Map.entry(boolean.class, true),
            Map.entry(int.class, 1),
            Map.entry(long.class, 1L),
            Map.entry(double.class, 1.0),
            Map.entry(Map.class, Map.of("a", "b")),
            Map.entry(UnaryOperator.class, UnaryOperator.identity()),
            Map.entry(BinaryOperator.class, (BinaryOperator<Column>) Column::minus),
            Map.entry(TernaryOperator.class, (TernaryOperator<Column>) Column::between),
            Map.entry(Schema.class, Schema.fromDDL("a int")));
    return examples.getOrDefault(type, col("a"));
  }

  private static List<String> catalog() throws ReflectiveOperationException {
    return ((List<?>) catalogMethod("names").invoke(null)).stream().map(String::valueOf).toList();
  }

  private static Method catalogMethod(String name, Class<?>... parameters)
      throws ReflectiveOperationException {
    Method method =
        Class.forName("dev.segue.expressions.FunctionCatalog").getDeclaredMethod(name, parameters);
    method.setAccessible(true);
    return method;
  }
}
