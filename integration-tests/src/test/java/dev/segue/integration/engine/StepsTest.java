package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.spi.option.NodeJson;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StepsTest {
  private static final String FROM =
      "from: {json: {path: in, schema: 'id int, name string, x double, attrs map<string,int>'}}\n";

  private JobFolder folder;

  @BeforeEach
  void writeRows(@TempDir Path root) throws IOException {
    folder =
        new JobFolder(root)
            .file(
                "in/1.json",
                "{'id': 1, 'name': 'b', 'x': 'NaN', 'attrs': {'p': 1, 'q': 2}}",
                "{'id': 2, 'x': 1.5}",
                "{'id': 3, 'name': 'b', 'attrs': {}}")
            .file(
                "table.json",
                "{'name': 'b', 'rank': 1}",
                "{'name': 'b', 'rank': 2}",
                "{'rank': 3}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      {select: id}, {withColumn: {id: id * 2, next: id + 1}}, {top: 1}     | {'id':2,'next':3}
      {select: id}, {top: 1}, {select: ['*', _file]}                       | {'id':1,'_file':'in/1.json'}
      {join: {with: {json: {path: table.json}}, keys: name}}, {select: [id, rank]}, {top: 3} | {'id':1,'rank':1} {'id':1,'rank':2} {'id':3,'rank':1}
      {loop: {vars: {h: 8}, update: {h: $h * 0.5}, while: $h > 1.5, body: [{top: 1}, {select: $h as h}]}} | {'h':8.0} {'h':4.0} {'h':2.0}
      {loop: {vars: {s: 0}, update: {s: $s + 0.5}, while: $s < 1, body: [{top: 1}, {select: $s as s}]}}   | {'s':0.0} {'s':0.5}
      """)
  void gives(String steps, String rows) throws Exception {
    assertThat(folder.run(FROM + "steps: [" + steps + "]\n").output())
        .containsExactly(rows.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      {drop: nmae}                                                  | job.yaml:2: drop: there is no column `nmae`. Did you mean `name`?
      {fliter: id > 1}                                              | Did you mean `filter`?
      {select: [id, x as ID]}                                       | two columns would be named `ID`
      {loop: {vars: {batchId: 1}, body: []}}                        | would hide another
      {loop: {vars: {i: 1}, body: [{dropDuplicates: {}}]}}          | cannot stand inside a loop
      {loop: {vars: {i: 1}, feedback: true, body: [{drop: x}]}}     | the body must give the columns that it takes
      {loop: {vars: {i: 1}, while: id > 1, body: []}}               | the condition is on variables alone
      {if: {condition: $batchId = 0, then: [{drop: x}]}}            | Both branches must give the same columns
      """)
  void refuses(String steps, String message) {
    assertThatThrownBy(() -> folder.check(FROM + "steps: [" + steps + "]\n"))
        .hasMessageContaining(message);
  }

  @Test
  void aFailureNamesItsOwnStepAndNotThoseBefore() {
    assertThatThrownBy(
            () ->
                folder.run(
                    FROM + "steps:\n  - filter: id > 0\n  - withColumn: {q: 1 div (id - 2)}\n"))
        .hasMessageContainingAll("job.yaml:4: withColumn: ", "zero")
        .hasMessageNotContaining("filter");
  }

  @Test
  void anExportReadsAColumnThatTheStepsDropped() throws Exception {
    folder
        .file("live/1.json", "{'name': 'c'}")
        .run(
            """
        from:
          followedBy:
            - json: {path: in, schema: 'id int, name string'}
              steps: [{filter: id < 3}, {select: name}]
              export: {last: max(id)}
            - json: {path: live}
        """);

    assertThat(folder.output()).containsExactly("{'name':'b'}", "{}", "{'name':'c'}");
    assertThat(NodeJson.compact(folder.status().variables())).isEqualTo("{\"last\":2}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", schema: 'id int, day date'"})
  void aLaterChildDoesNotInheritColumnsFromFolders(String schema) throws Exception {
    folder.file("lake/day=2025-01-01/1.json", "{'id': 1}");

    assertThatThrownBy(
            () ->
                folder.check(
                    "from: {followedBy: [{json: {path: lake"
                        + schema
                        + "}}, {json: {path: in}}]}\n"))
        .hasMessageContainingAll("`day`", "key=value", "Drop them");
  }

  @Test
  void aHoldThatPinsTheWatermarkNamesTheFile() throws Exception {
    for (int file = 0; file < 4; file++) {
      folder.file("reversed/" + file + ".json", "{'ts': '2025-01-0" + (5 - file) + "T00:00:00Z'}");
    }

    folder.run(
        "from: {json: {path: reversed, maxFilesPerTrigger: 1}}\nsteps: [{watermark: {column: ts, delay: 1m}}, {dropDuplicates: {}}]\n");

    assertThat(folder.output()).hasSize(4);
    assertThat(folder.warnings())
        .singleElement()
        .asString()
        .contains("reversed/3.json", "order: modified");
  }

  @Test
  void aNestedSequenceKeepsItsOwnSteps() throws Exception {
    folder
        .file("more/1.json", "{'id': 4}")
        .file("live/1.json", "{'twice': 1}")
        .run(
            """
        from:
          followedBy:
            - followedBy: [{json: {path: in, schema: id int}}, {json: {path: more}}]
              steps: [{select: id * 2 as twice}]
            - json: {path: live}
        """);

    assertThat(folder.output())
        .containsExactly("{'twice':2}", "{'twice':4}", "{'twice':6}", "{'twice':8}", "{'twice':1}");
  }

  @Test
  void namedMembersOfAUnionComeGoAndChangePlaces() throws Exception {
    String a = "{name: a, json: {path: in, schema: id int}}";
    String b = "{name: b, json: {path: more, schema: id int}}";
    String c = "{name: c, json: {path: other, schema: id int}}";
    folder.file("more/1.json", "{'id': 4}").file("other/1.json", "{'id': 5}");

    folder
        .run("from: {union: [" + a + ", " + b + "]}\n")
        .run("from: {union: [" + c + ", " + b + "]}\n")
        .run("from: {union: [" + b + ", " + a + ", " + c + "]}\n");

    assertThat(folder.output())
        .containsExactly("{'id':1}", "{'id':2}", "{'id':3}", "{'id':4}", "{'id':5}");
  }
}
