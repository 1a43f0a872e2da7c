package dev.segue.spi.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;

/** A Jazzer target: any text parses or is refused, and what parses survives being printed. */
public final class TimestampsFuzzer {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
  private static final DatePatterns PATTERN =
      DatePatterns.of("d MMM yyyy[ HH:mm[:ss.SSS][XXX]]", BERLIN);

  private TimestampsFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    long micros = Timestamps.parse(input, 0, input.length, BERLIN);
    if (micros != Timestamps.INVALID) {
      assertThat(Timestamps.parse(Timestamps.format(micros))).isEqualTo(micros);
      assertThat(Timestamps.parse(Timestamps.formatIso(micros))).isEqualTo(micros);
    }
    long common = Timestamps.parseCommon(input, 0, input.length, BERLIN);
    assertThat(common).isIn(micros, Timestamps.INVALID);
    long days = Timestamps.parseDate(input, 0, input.length);
    if (days != Timestamps.INVALID) {
      assertThat(Timestamps.parseDate(Timestamps.formatDate(days))).isEqualTo(days);
    }
    long patterned = PATTERN.parse(input, 0, input.length);
    if (patterned != Timestamps.INVALID) {
      assertThat(PATTERN.format(patterned)).isNotEmpty();
    }
  }
}
