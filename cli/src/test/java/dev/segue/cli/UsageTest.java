package dev.segue.cli;

import static dev.segue.cli.Invocation.segue;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.cli.usage.Arguments;
import dev.segue.cli.usage.Command;
import dev.segue.cli.usage.Flag;
import dev.segue.cli.usage.Help;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class UsageTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      rnu job.yaml                          | Did you mean `run`?
      job.yaml                              | segue run job.yaml
      --finish run a.yaml                   | flags go after the command
      run                                   | needs its JOB
      run a.yaml b.yaml                     | `b.yaml` is one word too many
      run a.yaml --thread 2                 | Did you mean `--threads`?
      run a.yaml --threads | Missing required parameter for option '--threads'
          run a.yaml --threads= | needs a value
      run a.yaml --threads 0                | from 1 to 4096
      run a.yaml --threads=1 --threads=2    | only once
      run a.yaml --max-batches -1           | 1 or more
      run a.yaml --finish=no | without 'no'
      run a.yaml --finish --trigger 1s      | Leave out one
      run a.yaml --trigger soon             | `availableNow`
      run a.yaml --state rocks              | Did you mean `rocksdb`?
      run a.yaml --param day                | NAME=VALUE
      run a.yaml --jars nowhere.jar         | no jar `nowhere.jar`
      run a.yaml --ui 70000                 | 65535
      run nowhere.yaml                      | no job file `nowhere.yaml`
      run --class a.Main                    | APP.jar
      check a.yaml --finish                 | `check` has no flag `--finish`
      status nowhere                        | nowhere
      schema nowhere                        | no file or folder `nowhere`
      completion csh                        | bash, zsh, fish
      """)
  void refuses(String line, String advice) {
    Invocation refused = segue((Object[]) line.split(" ")).exits(2);

    assertThat(refused.err()).contains(advice).doesNotContain("\tat ");
    assertThat(refused.out()).isEmpty();
  }

  @Test
  void helpGoesToStandardOutputOnlyWhenAskedFor() {
    assertThat(segue("--help").exits(0).out()).contains("run JOB", "status CHECKPOINT");
    assertThat(segue("run", "--help").exits(0).out())
        .contains("--max-batches N", "--class MAIN APP.jar");
    assertThat(segue().exits(2).out()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(Command.class)
  void helpFitsEightyColumns(Command command) {
    assertThat((Help.overview() + Help.of(command)).lines()).allMatch(line -> line.length() <= 80);
  }

  @Test
  void whatFollowsAnApplicationsJarIsItsOwn() {
    Arguments arguments =
        Arguments.parse(
            Command.RUN,
            List.of("--threads", "2", "--class", "a.Main", "app.jar", "--threads", "9"),
            Path.of(""));

    assertThat(arguments.value(Flag.THREADS)).isEqualTo("2");
    assertThat(arguments.laterOperands()).containsExactly("--threads", "9");
  }
}
