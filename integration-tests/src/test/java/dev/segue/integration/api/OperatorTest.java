package dev.segue.integration.api;

import static dev.segue.api.Functions.col;
import static dev.segue.api.Functions.variable;
import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.Dataset;
import dev.segue.api.Loop;
import dev.segue.api.Operator;
import dev.segue.api.Row;
import dev.segue.api.Schema;
import dev.segue.testkit.MemoryStream;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class OperatorTest extends SessionTestBase {
  private final MemoryStream input = stream("amount int").addData(row(5), row(25));

  /** It knows nothing of variables. */
  static final class Clamp extends Operator<Clamp.Properties> {
    record Limits(int least, int most) {}

    record Properties(Limits limits, Optional<String> label) {}

    @Override
    public Schema outputSchema(Schema input) {
      return input.add("label", "string");
    }

    @Override
    public void processRow(Row row, Consumer<Row> out) {
      Limits limits = properties().limits();
      int clamped = Math.max(limits.least(), Math.min(limits.most(), row.getInt("amount")));
      out.accept(row.with("label", properties().label().orElse(null)).with("amount", clamped));
    }
  }

  static final class Stamp extends Operator<Operator.NoProperties> {
    private String stamp = "";

    @Override
    public Schema outputSchema(Schema input) {
      return Schema.fromDDL("stamp string");
    }

    @Override
    protected void processState(Map<String, Object> variables) {
      stamp = new TreeMap<>(state()).toString();
    }

    @Override
    public void processRow(Row row, Consumer<Row> out) {
      if (row.getInt(0) == 5) {
        out.accept(Row.of(stamp));
      }
    }
  }

  static final class Faulty extends Operator<Faulty.Properties> {
    record Properties(boolean throwing) {}

    @Override
    public void processRow(Row row, Consumer<Row> out) {
      if (properties().throwing()) {
        throw new ArithmeticException("too odd");
      }
      out.accept(Row.of("many"));
    }
  }

  @Test
  void aNestedPropertyIsBoundInEachIteration() {
    Loop loop =
        Loop.over(
                rows ->
                    rows.operator(
                        Clamp.class,
                        Map.of("limits", Map.of("least", 0, "most", variable("most")))))
            .var("most", 10)
            .update("most", "$most + 10")
            .repeatWhile("$most <= 20");
    harness(input.loop(loop))
        .runAll()
        .expect(row(5, null), row(10, null), row(5, null), row(20, null));
  }

  @Test
  void aRecordOfPropertiesHoldsData() {
    harness(
            input.operator(
                Clamp.class, new Clamp.Properties(new Clamp.Limits(6, 7), Optional.of("$cheap"))))
        .runAll()
        .expect(row(6, "$cheap"), row(7, "$cheap"));
  }

  @Test
  void theStateIsRegisteredBeforeEachBatchAndIteration() {
    harness(
            input.loop(
                Loop.over(rows -> rows.operator(Stamp.class))
                    .var("i", 0)
                    .update("i", "$i + 1")
                    .repeatWhile("$i < 2")))
        .runAll()
        .expect(row("{batchId=0, i=0}"), row("{batchId=0, i=1}"))
        .add(input, row(5))
        .runAll()
        .expect(row("{batchId=1, i=0}"), row("{batchId=1, i=1}"));
  }

  @Test
  void badPropertiesAreRefusedAtPlanning() {
    assertThatThrownBy(input.operator(Clamp.class, Map.of("limit", 1))::schema)
        .hasMessageContaining("Did you mean `limits`?");
    assertThatThrownBy(
            input.loop(
                    Loop.over(
                            rows ->
                                rows.operator(
                                    Clamp.class,
                                    Map.of("limits", Map.of("least", 0, "most", "$word"))))
                        .var("word", "ten"))
                ::schema)
        .hasMessageContainingAll("operator", "most", "word");
    assertThatThrownBy(input.step("operator", Map.of("class", "com.acme.Missing"))::schema)
        .hasMessageContainingAll("com.acme.Missing", "--jars");
    assertThatThrownBy(input.step("operator", Map.of("class", "java.lang.String"))::schema)
        .hasMessageContaining("must extend");
  }

  @Test
  void failuresNameTheExceptionOrTheColumn() {
    harness(input.operator(Faulty.class, new Faulty.Properties(true)))
        .expectFailure("Faulty", "ArithmeticException: too odd");
    harness(input.operator(Faulty.class, new Faulty.Properties(false)))
        .expectFailure("`amount`", "many", "int");
  }

  @Test
  void aWatermarkSurvivesAnOperatorThatKeepsItsColumn() {
    MemoryStream timed = stream("amount int, ts timestamp");
    Clamp.Properties wide = new Clamp.Properties(new Clamp.Limits(0, 99), Optional.empty());
    harness(
            timed
                .withWatermark("ts", "1 minute")
                .operator(Clamp.class, wide)
                .dropDuplicatesWithinWatermark("amount")
                .select("amount"))
        .add(timed, row(1, at(0)), row(1, at(0)))
        .runAll()
        .expect(row(1));
  }

  @Test
  void hiddenColumnsPassThrough() {
    Dataset<Row> files =
        segue.readStream().json(write("in/1.json", "{\"amount\": 1}", "{\"amount\": 5}"));
    harness(files.operator(Stamp.class).select(col("_file").endsWith("1.json")))
        .runAll()
        .expect(row(true));
  }
}
