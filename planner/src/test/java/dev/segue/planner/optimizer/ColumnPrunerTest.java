package dev.segue.planner.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.SourceTrace;
import dev.segue.spi.expression.Expression;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ColumnPrunerTest {
  @TempDir private Path folder;

  @Test
  void anUnusedExpressionIsNeitherComputedNorRead() throws IOException {
    String job =
        "from: {SOURCE}\nsteps: [{withColumn: {loud: upper(note)}}, {select: [id]}]\nto: {json: {path: out}}\n";
    assertThat(Plans.print(folder, job))
        .contains("withColumn {loud: upper(note)}\n  unused, so not computed: loud\n");
    assertThat(Plans.columnsRead(folder, job)).containsExactly(List.of("id"));
  }

  @Test
  void aSharedStreamGivesWhatAnyOutputNeeds() throws IOException {
    assertThat(
            Plans.columnsRead(
                folder,
                """
        streams: {rows: {SOURCE}}
        outputs:
          ids: {from: {stream: rows}, steps: [{select: [id]}], to: {json: {path: ids}}}
          notes: {from: {stream: rows}, steps: [{select: [note]}], to: {json: {path: notes}}}
        """))
        .containsExactly(List.of("id", "note"));
  }

  @Test
  void aLoopThatFeedsBackGivesWhatItsNextIterationReads() throws IOException {
    assertThat(
            Plans.columnsRead(
                folder,
                """
        from: {SOURCE}
        steps:
          - loop: {vars: {}, feedback: true, body: [{withColumn: {id: length(note), note: cast(ts as string)}}]}
          - select: [id]
        to: {json: {path: out}}
        """))
        .containsExactly(List.of("ts", "note"));
  }

  /** Each column uses the one before it three times, so substituting them would never end. */
  @Test
  void aThousandStepsBeforeAWatermarkArePlannedAndTraced() throws IOException {
    StringBuilder job =
        new StringBuilder(
            "from: {SOURCE}\nto: {json: {path: out}}\nsteps:\n- withColumn: {c0: id}\n");
    for (int step = 0; step < 1000; step++) {
      job.append(
          "- withColumn: {c" + (step + 1) + ": \"if(c$ > 0, c$, -c$)\"}\n".replace("$", "" + step));
    }
    PlanGraph plan = Plans.plan(folder, job + "- select: [timestamp_seconds(c1000) as at, ts]\n");
    assertThat(SourceTrace.of(plan.roots().get(0), 0).get(0).expression()).isNull();
    assertThat(SourceTrace.of(plan.roots().get(0), 1).get(0).expression())
        .isEqualTo(new Expression.ColumnReference("ts"));
  }
}
