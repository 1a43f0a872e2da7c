package dev.segue.spi.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.vector.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimestampsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      2024 | 2024-01-01T00:00:00Z
      2024-3 | 2024-03-01T00:00:00Z
      ' 2024-3-4 ' | 2024-03-04T00:00:00Z
      2024-03-04 5 | 2024-03-04T05:00:00Z
      2024-03-04T5:6 | 2024-03-04T05:06:00Z
      2024-03-04 05:06:07. | 2024-03-04T05:06:07Z
      '2024-03-04 05:06:07.5 ' | 2024-03-04T05:06:07.5Z
      2024-03-04T05:06:07.123456789Z | 2024-03-04T05:06:07.123456Z
      2024-03-04 05:06:07 UTC | 2024-03-04T05:06:07Z
      2024-03-04 05:06:07+01 | 2024-03-04T04:06:07Z
      2024-03-04 05:06:07 -0130 | 2024-03-04T06:36:07Z
      2024-03-04 05:06:07+1:0 | 2024-03-04T04:06:07Z
      2024-03-04 05:06:07GMT+02:00 | 2024-03-04T03:06:07Z
      2024-07-04 05:06:07 Europe/Berlin | 2024-07-04T03:06:07Z
      -0001-12-31 23:59:59 | -0001-12-31T23:59:59Z
      """)
  void readsWhatSparkCasts(String text, Instant expected) {
    assertThat(Timestamps.parse(text)).isEqualTo(Values.micros(expected));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "24-03-04",
        "2023-02-29",
        "2024-13-01",
        "2024-03-04T",
        "2024-03 05:06",
        "2024-03-04 24:00:00",
        "2024-03-04 05:06:60",
        "2024-03-04 05:06Z",
        "2024-03-04 05:06:071",
        "2024-03-04 05:06:07 Mars",
        "2024-03-04 05:06:07+19:00",
        "03/04/2024",
        "20240304",
        "294248-01-01"
      })
  void refusesOtherText(String text) {
    assertThat(Timestamps.parse(text)).isEqualTo(Timestamps.INVALID);
  }

  @Test
  void aDateIgnoresWhatFollowsIt() {
    assertThat(Timestamps.parseDate("1970-01-02T whatever")).isEqualTo(1);
    assertThat(Timestamps.parseDate("1970-01 x")).isEqualTo(Timestamps.INVALID);
  }

  @Test
  void printsOnlyTheFractionThatIsNeeded() {
    assertThat(Timestamps.format(-750_000)).isEqualTo("1969-12-31 23:59:59.25");
    assertThat(Timestamps.format(0)).isEqualTo("1970-01-01 00:00:00");
  }

  @Test
  void agreesWithJavaTime() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      long micros =
          (random.nextLong() >> random.nextInt(16)) / 1000 * 1000 + (i % 2) * random.nextInt(100);
      Instant instant = Values.instant(micros);
      ZoneOffset offset = ZoneOffset.ofTotalSeconds(900 * random.nextInt(-72, 73));
      LocalDate date = LocalDate.ofInstant(instant, offset);
      assertThat(Timestamps.formatIso(micros)).isEqualTo(instant.toString());
      assertThat(
              Timestamps.parse(
                  DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(instant.atOffset(offset))))
          .isEqualTo(micros);
      assertThat(Timestamps.formatDate(date.toEpochDay())).isEqualTo(date.toString());
      assertThat(Timestamps.parseDate(date.toString())).isEqualTo(date.toEpochDay());
    }
  }

  @Test
  void theCommonSpellingHasAtMostSixDigitsOfFraction() {
    ZoneId zone = ZoneId.of("Asia/Tokyo");
    for (String date : List.of("2024-02-29T23:59:59", "1969-07-20 20:17:40")) {
      for (int digits = 0; digits <= 7; digits++) {
        for (String ending : List.of("", "Z", "+05:30", "-0800", "+00")) {
          String fraction = digits == 0 ? "" : ".9876543".substring(0, digits + 1);
          byte[] text = (date + fraction + ending).getBytes(UTF_8);
          assertThat(Timestamps.parseCommon(text, 0, text.length, zone))
              .isEqualTo(
                  digits > 6 ? Timestamps.INVALID : Timestamps.parse(text, 0, text.length, zone));
        }
      }
    }
  }

  @Test
  void survivesDamagedText() {
    Random random = new Random(2);
    List<String> seeds =
        List.of(
            "2024-02-29T23:59:59.123456+05:30",
            "+294247-01-10 04:00:54.775807",
            "2024-02-29T23:59:59.123456Z",
            "3 Mar 2024 10:00:01.5Z",
            "T10:00");
    byte[] alphabet = "0123456789-+:. TZé".getBytes(UTF_8);
    for (int i = 0; i < 20_000; i++) {
      byte[] input = seeds.get(i % seeds.size()).getBytes(UTF_8);
      input[random.nextInt(input.length)] = alphabet[random.nextInt(alphabet.length)];
      TimestampsFuzzer.fuzzerTestOneInput(
          random.nextBoolean() ? input : Arrays.copyOf(input, random.nextInt(input.length)));
    }
  }
}
