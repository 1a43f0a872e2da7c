package dev.segue.formats.time;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.text.Timestamps;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      2025-01-31T09:05:02+01:00[Europe/Paris] |         | 2025-01-31T08:05:02Z
      2025-10-26T02:30+01:00[Europe/Paris]    |         | 2025-10-26T01:30:00Z
      2025-01-31T09:05:02[Europe/Paris]       |         | 2025-01-31T08:05:02Z
      2025-01-31 08:05:02,25                  |         | 2025-01-31T08:05:02.250Z
      2025-01-31t08:05z                       |         | 2025-01-31T08:05:00Z
      20250131T090502+0100                    |         | 2025-01-31T08:05:02Z
      2025/1/31 8:05                          |         | 2025-01-31T08:05:00Z
      2025-W05-5T24:00:00Z                    |         | 2025-02-01T00:00:00Z
      2025-031                                |         | 2025-01-31T00:00:00Z
      2025-01-31 17:05:02 JST                 |         | 2025-01-31T08:05:02Z
      0                                       |         | 1970-01-01T00:00:00Z
      315532800                               |         | 1980-01-01T00:00:00Z
      946684800000                            |         | 2000-01-01T00:00:00Z
      1735689600.5                            |         | 2025-01-01T00:00:00.500Z
      4102444800000000                        |         | 2100-01-01T00:00:00Z
      1735689600000001999                     |         | 2025-01-01T00:00:00.000001Z
      -1                                      | MILLIS  | 1969-12-31T23:59:59.999Z
      3600                                    | SECONDS | 1970-01-01T01:00:00Z
      1.5e3                                   | NANOS   | 1970-01-01T00:00:00.000001Z
      """)
  void readsWhatHasOneMeaning(String text, @Nullable EpochUnit unit, String time) {
    byte[] bytes = text.getBytes(UTF_8);

    assertThat(Timestamps.formatIso(parser(null, unit).timestamp(bytes, 0, bytes.length)))
        .isEqualTo(time);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      3600                    |                       |         | `timestampUnit`
      315532799               |                       |         | `timestampUnit`
      31536000000             |                       |         | `timestampUnit`
      253402300799000         |                       |         | `timestampUnit`
      -1735689600             |                       |         | `timestampUnit`
      45688.5                 |                       |         | `timestampUnit`
      2025013108              |                       |         | `timestampFormat`
      1735689600000001999     |                       | SECONDS | out of range
      2025-01-31 08:05:02 IST |                       |         | Several zones are called IST
      2025/01/31 08:05 CST    |                       |         | Several zones are called CST
      08:05 bst 31.01.2025    | HH:mm z dd.MM.yyyy    |         | Several zones are called BST
      """)
  void saysWhatIsInDoubt(
      String text, @Nullable String pattern, @Nullable EpochUnit unit, String advice) {
    byte[] bytes = text.getBytes(UTF_8);
    TimeParser parser = parser(pattern, unit);

    assertThat(parser.timestamp(bytes, 0, bytes.length)).isEqualTo(Timestamps.INVALID);
    assertThat(parser.doubtAbout(bytes, 0, bytes.length)).contains(advice);
  }

  @Test
  void aQuotedAbbreviationLeavesTheZoneToTheOption() {
    TimeParser parser =
        new TimeParser(
            new TimeFormats("yyyy-MM-dd HH:mm 'IST'", null, ZoneId.of("Asia/Kolkata"), null));
    byte[] bytes = "2025-01-31 05:30 IST".getBytes(UTF_8);

    assertThat(parser.timestamp(bytes, 0, bytes.length)).isEqualTo(Timestamps.parse("2025-01-31"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2025/01/31", "2025.1.31", "20250131", "2025/01/31 10:00"})
  void readsADateThatStartsWithItsYear(String text) {
    byte[] bytes = text.getBytes(UTF_8);

    assertThat(parser(null, null).date(bytes, 0, bytes.length))
        .isEqualTo(Timestamps.parseDate("2025-01-31"));
  }

  private static TimeParser parser(@Nullable String pattern, @Nullable EpochUnit unit) {
    return new TimeParser(new TimeFormats(pattern, null, ZoneOffset.UTC, unit));
  }
}
