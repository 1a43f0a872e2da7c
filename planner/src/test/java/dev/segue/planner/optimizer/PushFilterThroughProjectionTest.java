package dev.segue.planner.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PushFilterThroughProjectionTest {
  @TempDir private Path folder;

  @Test
  void passesEveryProjectionThatCopiesItsColumnsAndFollowsTheirNames() throws IOException {
    assertThat(print("{withColumn: {loud: upper(note)}}, {rename: {id: n}}, {filter: n > 1}"))
        .isEqualTo(
            """
        from
          json
          filter id > 1
        withColumn {loud: upper(note)}
        rename {id: n}
        to json
        """);
  }

  @Test
  void stopsAtTheProjectionThatComputesItsColumn() throws IOException {
    assertThat(print("{withColumn: {id: id + 1}}, {drop: note}, {filter: id > 1}"))
        .isEqualTo(
            """
        from
          json
        withColumn {id: id + 1}
        filter id > 1
        drop note
        to json
        """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{select: [id, explode(array(note))]}",
        "{sample: 0.5}",
        "{top: 3}",
        "{dropDuplicates: note}"
      })
  void staysAfterAStepThatDropsOrAddsRows(String step) throws IOException {
    assertThat(print(step + ", {filter: 1 div id > 1}"))
        .endsWith("\nfilter 1 div id > 1\nto json\n")
        .containsOnlyOnce("filter");
  }

  @Test
  void leavesAStreamThatAnotherOutputReadsAlone() throws IOException {
    assertThat(
            Plans.print(
                folder,
                """
        streams:
          rows: {SOURCE, steps: [{drop: note}]}
        outputs:
          some: {from: {stream: rows}, steps: [{filter: id > 1}], to: {json: {path: some}}}
          all: {from: {stream: rows}, to: {json: {path: all}}}
        """))
        .isEqualTo(
            """
        stream rows:
          from rows
            json
          drop note
        output some:
          stream rows
          filter id > 1
          to json
        output all:
          stream rows
          to json
        """);
  }

  private String print(String steps) throws IOException {
    return Plans.print(folder, "from: {SOURCE}\nsteps: [" + steps + "]\nto: {json: {path: out}}\n");
  }
}
