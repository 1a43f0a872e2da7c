package dev.segue.spi.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeReaderTest {
  private enum Guarantee {
    EXACTLY_ONCE,
    AT_LEAST_ONCE
  }

  private record Options(
      List<String> topic,
      @Property(value = "", orElse = "exactlyOnce") Guarantee guarantee,
      @Nullable Duration every,
      @Property(value = "", secret = true) @Nullable Integer pin) {}

  @Test
  void fillsInDefaultsAndTakesOneValueForAList() {
    assertThat(read("{'topic': 'orders'}"))
        .isEqualTo(new Options(List.of("orders"), Guarantee.EXACTLY_ONCE, null, null));
  }

  @Test
  void readsWhatTheWriterWrote() {
    Options options =
        new Options(List.of("a", "b"), Guarantee.AT_LEAST_ONCE, Duration.ofMinutes(90), 7);

    assertThat(
            NodeReader.read(
                NodeJson.parse(NodeJson.pretty(NodeWriter.write(options))), Options.class))
        .isEqualTo(options);
  }

  @ParameterizedTest
  @CsvSource({
    "500ms, PT0.5S",
    "10s, PT10S",
    "5m, PT5M",
    "1d, PT24H",
    "10 minutes, PT10M",
    "1 hour 30 minutes, PT90M",
    "PT10M, PT10M"
  })
  void readsDurations(String text, Duration expected) {
    assertThat(Durations.parse(text)).isEqualTo(expected);
  }

  @Test
  void namesTheKeyAndWhatWasExpected() {
    assertThatThrownBy(() -> read("{'topik': 'a'}"))
        .hasMessageStartingWith("there is no key `topik`. Did you mean `topic`?");
    assertThatThrownBy(() -> read("{}")).hasMessage("`topic` is required");
    assertThatThrownBy(() -> read("{'topic': 'a', 'every': 10}"))
        .hasMessage("every: expected a duration, such as 10s or 5 minutes, but found `10`");
    assertThatThrownBy(() -> read("{'topic': 'a', 'guarantee': 'atLeastOne'}"))
        .hasMessageContaining("Did you mean `atLeastOnce`?");
  }

  @Test
  void neverShowsASecret() {
    assertThatThrownBy(() -> read("{'topic': 'a', 'pin': 'hunter2'}"))
        .hasMessage("pin: the value is not valid here")
        .hasNoCause();
  }

  private static Options read(String json) {
    return NodeReader.read(NodeJson.parse(json.replace('\'', '"')), Options.class);
  }
}
