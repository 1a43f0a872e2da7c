package dev.segue.planner.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Expression.Literal;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.Primitive;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReferenceRewriterTest {
  private static final Scope SCOPE =
      Scope.of(Map.of("key", new Literal(Primitive.STRING, "id")))
          .with(Map.of("k", Primitive.INT, "label", Primitive.STRING));
  private static final Variables VALUES =
      new Variables(
          Map.of(
              "k",
              new Literal(Primitive.INT, 7),
              "label",
              new Literal(Primitive.STRING, "x' or '1'='1")));

  private record Band(int most) {}

  private record Sample(
      @Nullable String text,
      @Nullable Integer count,
      @Nullable Map<String, List<Band>> bands,
      @Nullable Expression when,
      @Nullable ColumnName column) {}

  @Test
  void bindsAString() {
    Rewritten rewritten = rewrite("{'text': '$label'}");

    assertThat(rewritten.stateReferences()).isEqualTo(Map.of("/text", List.of("label")));
    assertThat(bound(rewritten).text()).isEqualTo("x' or '1'='1");
  }

  @Test
  void bindsAnInteger() {
    Rewritten rewritten = rewrite("{'count': '$k'}");

    assertThat(rewritten.stateReferences()).isEqualTo(Map.of("/count", List.of("k")));
    assertThat(bound(rewritten).count()).isEqualTo(7);
  }

  @Test
  void bindsThroughANestedPointerAndStillDeserialisesBefore() {
    Rewritten rewritten = rewrite("{'bands': {'a/b': [{'most': 3}, {'most': '$k'}]}}");

    assertThat(rewritten.stateReferences()).containsOnlyKeys("/bands/a~1b/1/most");
    assertThat(NodeReader.read(rewritten.properties(), Sample.class).bands().get("a/b")).hasSize(2);
    assertThat(bound(rewritten).bands())
        .isEqualTo(Map.of("a/b", List.of(new Band(3), new Band(7))));
  }

  @Test
  void bindsAConstantIntoAnExpression() {
    Expression when = bound(rewrite("{'when': 'name = $label'}")).when();

    assertThat(when.find(Expression.Variable.class))
        .containsExactly(
            new Expression.Variable("label", Primitive.STRING, VALUES.values().get("label")));
  }

  @ParameterizedTest
  @CsvSource({"$$k, $k", "$5, $5", "US$, US$", "$k and more, $k and more"})
  void leavesOtherDollarsAsText(String written, String read) {
    Rewritten rewritten = rewrite("{'text': '" + written + "'}");

    assertThat(rewritten.stateReferences()).isEmpty();
    assertThat(bound(rewritten).text()).isEqualTo(read);
  }

  @Test
  void keepsTheSidecarOutOfTheProperties() {
    assertThat(NodeJson.compact(rewrite("{'count': '$k'}").properties()))
        .doesNotContain("stateReferences");
    assertThatThrownBy(() -> bound(rewrite("{'stateReferences': {'/count': 'k'}}")))
        .hasMessageStartingWith("there is no key `stateReferences`");
  }

  @Test
  void refusesWhatCannotBeBound() {
    assertThatThrownBy(() -> rewrite("{'count': '$labl'}"))
        .hasMessageContainingAll("count", "Did you mean `label`?", "Variables:");
    assertThatThrownBy(() -> rewrite("{'count': '$label'}"))
        .hasMessage("count: expected a whole number, but the variable `label` is of type string");
    assertThatThrownBy(() -> rewrite("{'column': '$label'}"))
        .hasMessageContainingAll("column", "`label`", "may not change");
  }

  @Test
  void letsAParamNameAColumn() {
    assertThat(NodeReader.read(rewrite("{'column': '$key'}").properties(), Sample.class).column())
        .isEqualTo(new ColumnName("id"));
  }

  private static Rewritten rewrite(String json) {
    return ReferenceRewriter.rewrite(
        NodeJson.parse(json.replace('\'', '"')), Sample.class, Optional.empty(), SCOPE);
  }

  private static Sample bound(Rewritten rewritten) {
    return NodeReader.read(rewritten.bind(VALUES), Sample.class);
  }
}
