package dev.segue.planner.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnusedFieldsTest {
  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {select: [e.*]}, {select: [a]}                                              | b c
          {filter: e.B > 0}, {rename: {e: f}}, {select: [f.a]}                        | c
          {withColumn: {a: e.a}}, {watermark: {column: ts, delay: 1 second}}, {drop: [e]} | b c
          {filter: e.b > 0}, {watermark: {column: ts, delay: 1 second}}, {drop: [e]}  | ''
          {dropDuplicates: [id]}, {select: [e.a]}                                        | ''
          {select: [e.a, to_json(e)]}                                                 | ''
          {select: [e.a, hash(*)]}                                                    | ''
          {select: [e.a, rand(1)]}                                                    | ''
          {filter: e.a > 0}                                                           | ''
          """)
  void aFieldIsUnusedOnlyIfNoStepReadsItOrMayKeepItsRow(String steps, String unused)
      throws IOException {
    PlanGraph plan =
        Plans.plan(
            folder,
            "from: {SOURCE}\nto: {json: {path: out}}\nsteps: [{withColumn: {e: \"from_json(note, 'a int, b int, c int')\"}}, "
                + steps
                + "]\n");
    Set<String> fields =
        plan.operations(Operation.Apply.class)
            .get(0)
            .step()
            .request()
            .unusedFields()
            .getOrDefault(3, Set.of());
    assertThat(String.join(" ", new TreeSet<>(fields))).isEqualTo(unused);
  }
}
