package dev.segue.planner.jobfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.segue.job.Job;
import dev.segue.job.StreamPlan;
import dev.segue.job.Trigger;
import dev.segue.planner.context.Secrets;
import dev.segue.spi.error.Limits;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression.Literal;
import dev.segue.spi.option.NodeJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobLoaderTest {
  private static final String FROM = "from: {json: {path: in}}\n";
  private static final String TO = "to: console\n";
  private static final String ORDERS =
      """
      name: Bestellungen für März
      params: {least: 0}
      from:
        followedBy:
          - name: history
            parquet: {path: archive}
            export: {cut: max(ts) - interval 10 minutes}
          - kafka: {bootstrapServers: "${env:KAFKA}", topic: orders, startingTimestamp: $cut}
        steps:
          - drop: page
      steps:
        - filter: amount >= $least
      to:
        parquet: {path: out}
      checkpoint: checkpoint
      trigger: 10s
      """;

  @TempDir Path folder;
  private final List<String> warnings = new ArrayList<>();

  @Test
  void readsTheStructureAndKeepsLines() throws IOException {
    Job job = load(ORDERS);

    List<StreamPlan> children =
        ((StreamPlan.FollowedBy) job.outputs().get(0).from().input()).children();
    assertThat(children.get(0).name()).isEqualTo("history");
    assertThat(children.get(0).exports().entries()).containsOnlyKeys("cut");
    assertThat(options(children.get(1)))
        .isEqualTo(
            "{'bootstrapServers':'broker:9092','topic':'orders','startingTimestamp':'$cut'}");
    assertThat(job.outputs().get(0).from().steps())
        .extracting(step -> step.name() + ":" + step.location().line())
        .containsExactly("drop:10", "filter:12");
    assertThat(job.trigger()).isEqualTo(new Trigger.Every(Duration.ofSeconds(10)));
    assertThat(job.folder()).isEqualTo(folder.toString());
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"UTF-8,true", "UTF-8,false", "UTF-16LE,true", "UTF-16BE,true", "UTF-32LE,true"})
  void readsWhatWindowsSaves(String charset, boolean marked) throws IOException {
    String saved = (marked ? "\uFEFF" : "") + ORDERS.replace("\n", "\r\n");

    assertThat(load(saved.getBytes(charset), JobLoader.Overrides.NONE)).isEqualTo(load(ORDERS));
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "UTF-16LE", "UTF-16BE"})
  void neverGuessesAnEncoding(String charset) throws IOException {
    byte[] saved = ("# café\n" + ORDERS).getBytes(charset);

    assertThatThrownBy(() -> load(saved, JobLoader.Overrides.NONE))
        .hasMessageContainingAll("encoding", "UTF-8");
  }

  @Test
  void refusesAliasesThatNeverEndOrMultiply() {
    StringBuilder doubling = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++) {
      doubling.append("a%1$d: &a%1$d [*a%2$d, *a%2$d]\n".formatted(i, i - 1));
    }

    assertThatThrownBy(() -> load(doubling.toString())).hasMessageContaining("larger than 1 MiB");
    assertThatThrownBy(() -> load("from: &a [*a]")).hasMessageContaining("nested deeper");
    assertThatThrownBy(() -> load("from: " + "[".repeat(50_000)))
        .hasMessageContaining("nested deeper");
  }

  @Test
  void readsJsonThatIsIndentedWithTabs() throws IOException {
    Job job =
        load(
            "{\n\t\"from\":\t{\"json\":{\"path\":\"a\\/b\"}},\n\t\"to\": {\n\t\t\"console\": {}\n\t}\n}\n");

    assertThat(options(job.outputs().get(0).from())).isEqualTo("{'path':'a/b'}");
    assertThat(job.name()).isEqualTo("job");
  }

  @Test
  void mergesAliasesAndKeepsKeysWithoutValues() throws IOException {
    Job job =
        load(
            TO
                + "from:\n  union:\n    - json: &a {path: a, order: modified}\n    - json: {<<: *a, path: b, schema: }\n");

    assertThat(options(((StreamPlan.Union) job.outputs().get(0).from().input()).members().get(1)))
        .isEqualTo("{'path':'b','schema':null,'order':'modified'}");
  }

  @Test
  void keepsDoubtfulConstantsAsTextAndSaysSo() throws IOException {
    Job job = load(FROM + TO + "params: {zip: 010, country: NO, quoted: '007'}");

    assertThat(job.params().values())
        .extracting(Literal::value)
        .containsExactly("010", "NO", "007");
    assertThat(warnings)
        .hasSize(2)
        .allMatch(warning -> warning.contains("job.yaml:3") && warning.contains("quotes"));
  }

  @Test
  void warnsOfACodeWhereAnExpressionIsExpected() throws IOException {
    load(FROM + TO + "steps: [{withColumn: {zip: 010}}]");

    assertThat(warnings).singleElement().asString().contains("a number", "\"'010'\"");
  }

  @Test
  void givenParamsTakeTheTypeOfTheirDefaults() throws IOException {
    Job job =
        load(
            FROM
                + TO
                + "params: {whole: 0, fraction: 0, real: 0.5, text: a, flag: false, open: null}",
            Map.of(
                "whole",
                "3000000000",
                "fraction",
                "1.5",
                "real",
                "2",
                "text",
                "12",
                "flag",
                "true",
                "open",
                "7"));

    assertThat(job.params().values())
        .extracting(Literal::value)
        .containsExactly(3_000_000_000L, 1.5, 2.0, "12", true, 7);
    assertThatThrownBy(() -> load(FROM + TO + "params: {n: 0}", Map.of("n", "many")))
        .hasMessageContainingAll("`n`", "a number", "many");
    assertThatThrownBy(() -> load(FROM + TO + "params: {least: 0}", Map.of("lest", "1")))
        .hasMessageContaining("Did you mean `least`?");
  }

  @Test
  void insertedTextIsNeverScanned() throws IOException {
    Job job =
        load(
            TO
                + """
        params: {dir: null}
        from: {json: {path: "${dir}/$${x}"}}
        steps:
          - loop: {body: [{if: {then: [{join: {with: {csv: {path: "${env:KAFKA}"}}}}, {filter: "a = '${dir}'"}]}}]}
        """,
            Map.of("dir", "${env:KAFKA}"));

    assertThat(options(job.outputs().get(0).from())).isEqualTo("{'path':'${env:KAFKA}/${x}'}");
    assertThat(NodeJson.compact(job.outputs().get(0).from().steps().get(0).properties()))
        .contains("broker:9092", "a = '${dir}'");
  }

  @Test
  void settingsTakeParamsAndSecretsAreHidden() throws IOException {
    Job job =
        load(
            FROM
                + TO
                + """
        params: {run: a}
        checkpoint: $run
        rejects: bad/${run}
        hadoop: {fs.s3a.secret.key: "${env:KAFKA}", fs.s3a.endpoint: store}
        """);

    assertThat(List.of(job.checkpoint(), job.rejects())).containsExactly("a", "bad/a");
    assertThat(new Secrets(job).redact("broker:9092 at store")).isEqualTo("*** at store");
  }

  static Stream<Arguments> mistakes() {
    String steps = FROM + TO + "steps:\n";
    return Stream.of(
        arguments("", 1, "empty"),
        arguments("```yaml\n" + FROM + TO + "```", 1, "Markdown fence"),
        arguments("name:\u00A0a\n" + FROM + TO, 1, "no-break space"),
        arguments("// orders\n{\"to\": \"console\"}", 1, "starts with `#`"),
        arguments(TO + "from:\n  csv:\n  path: in", 4, "an option of `csv`"),
        arguments(FROM + TO + "chekpoint: c", 3, "Did you mean `checkpoint`?"),
        arguments(TO + "from:\n  folowedBy: []", 3, "Did you mean `followedBy`?"),
        arguments(TO + "from:\n  followedBy:\n    - json: {path: a}", 3, "two or more"),
        arguments(TO + "from:\n  json: {path: a}\n  csv: {path: a}", 4, "both `json` and `csv`"),
        arguments(FROM + "to: {json: {path: out}}", 2, "`checkpoint` is required"),
        arguments(FROM + TO + "trigger: soon", 3, "`availableNow`"),
        arguments(FROM + TO + FROM, 3, "also on line 1"),
        arguments(FROM + TO + "params: {day: null}", 3, "--param day="),
        arguments(TO + "from: {json: {path: '${env:NOWHERE}'}}", 2, "`NOWHERE` is not set"),
        arguments(TO + "from: {json: {path: ${env:KAFKA}}}", 2, "needs quotes"),
        arguments(TO + "from: {json: {schema: id int, ts timestamp}}", 2, "`schema` at its comma"),
        arguments(
            TO + "from: {json: {schema: id int, a struct<b: int, c: int>}}",
            2,
            "`schema` at its comma"),
        arguments(TO + "from: {json: {path:in}}", 2, "space after the colon"),
        arguments(TO + "from: {json: {path: in}\ncheckpoint: c", 2, "not closed"),
        arguments(steps + "  - select: [greatest(a, b)]", 4, "`greatest(a` at its comma"),
        arguments(steps + "  - withColumn: {c: coalesce(a, 'x')}", 4, "quote"),
        arguments(steps + "  - withColumn: {c: a in (1, 2)}", 4, "quote"),
        arguments(steps + "  - select: [tags[0]]", 4, "quote"),
        arguments(steps + "  - select: [*, a]", 4, "start with `*`"),
        arguments(steps + "  - filter: !done", 4, "start with `!`"),
        arguments(steps + "  - filter: `my name` > 1", 4, "start with a backtick"),
        arguments(steps + "  - filter: note = 'a: b'", 4, "`: ` inside"),
        arguments(steps + "  - filter: 'DE' = country", 4, "double quotes"),
        arguments(steps + "  - filter: \"a rlike '\\d'\"", 4, "backslash"),
        arguments(steps + "  - filter: 'a > 1", 4, "never closed"),
        arguments(steps + "\t- filter: a > 1", 4, "tab"),
        arguments(steps + "  - drop: a\n - drop: b", 5, "indentation"),
        arguments(FROM + TO + "---\n" + FROM, 4, "second document"),
        arguments(FROM + TO + "name: \u0007", 3, "U+0007"),
        arguments("a: " + "[".repeat(100_000), 1, "200 levels"),
        arguments(
            "a: &a ["
                + "x,".repeat(999)
                + "]\nb: &b ["
                + "*a,".repeat(99)
                + "]\nc: ["
                + "*b,".repeat(99)
                + "]",
            3,
            "1 MiB"));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("mistakes")
  void explains(String text, int line, String advice) {
    assertThatThrownBy(() -> load(text))
        .isInstanceOf(SegueException.class)
        .hasMessageContainingAll("job.yaml:" + line + ": ", advice);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password: *hunter2",
        "password: !hunter2",
        "password: !hunter2!x",
        "password: &hunter2",
        "password: @hunter2",
        "password: 'hunter2",
        "password: a: hunter2",
        "{password: a,hunter2}",
        "{password:hunter2}",
        "{password: a[hunter2}"
      })
  void neverEchoesASecret(String properties) {
    SegueException error =
        catchThrowableOfType(
            SegueException.class,
            () -> load(TO + "from:\n  kafka:\n    properties:\n      " + properties + "\n"));

    assertThat(error)
        .hasMessageContaining("job.yaml:5")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  void refusesAFileOverTheLimit() {
    assertThatThrownBy(() -> load("#".repeat(Limits.JOB_FILE_BYTES + 1)))
        .hasMessageContaining("1 MiB");
  }

  private static String options(StreamPlan stream) {
    return NodeJson.compact(((StreamPlan.Read) stream.input()).source().properties())
        .replace('"', '\'');
  }

  private Job load(String text) throws IOException {
    return load(text, Map.of());
  }

  private Job load(String text, Map<String, String> params) throws IOException {
    return load(text.getBytes(UTF_8), new JobLoader.Overrides(params, null, null));
  }

  private Job load(byte[] content, JobLoader.Overrides overrides) throws IOException {
    return new JobLoader(
            List.of("parquet", "json", "csv", "kafka"),
            Map.of("KAFKA", "broker:9092"),
            warnings::add)
        .load(Files.write(folder.resolve("job.yaml"), content), overrides);
  }
}
