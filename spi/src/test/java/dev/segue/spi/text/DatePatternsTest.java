package dev.segue.spi.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.vector.Values;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatePatternsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      dd/MM/yyyy HH:mm | 03/04/2025 10:00 | 2025-04-03T08:00:00Z
      d MMM yyyy | 3 JAN 2025 | 2025-01-02T23:00:00Z
      yyyy-MM | 2025-02 | 2025-01-31T23:00:00Z
      yyyyMMddHHmmssSSS | 20250102030405678 | 2025-01-02T02:04:05.678Z
      yyyy-MM-dd'T'HH:mm:ss[.SSSSSS]XXX | 2025-01-02T03:04:05.5Z | 2025-01-02T03:04:05.5Z
      yyyy-MM-dd'T'HH:mm:ss[.SSSSSS]XXX | 2025-01-02T03:04:05+02:00 | 2025-01-02T01:04:05Z
      M/d/yy h:mm a | 1/2/25 3:04 pm | 2025-01-02T14:04:00Z
      """)
  void parsesInItsZone(String pattern, String text, Instant expected) {
    assertThat(DatePatterns.of(pattern, ZoneId.of("Europe/Berlin")).parse(text))
        .isEqualTo(Values.micros(expected));
  }

  @Test
  void refusesImpossibleDatesAndTrailingText() {
    DatePatterns pattern = DatePatterns.of("dd.MM.yyyy", ZoneOffset.UTC);
    assertThat(pattern.parseDate("02.01.1970")).isEqualTo(1);
    assertThat(pattern.parseDate("30.02.2024")).isEqualTo(Timestamps.INVALID);
    assertThat(pattern.parse("02.01.1970 x")).isEqualTo(Timestamps.INVALID);
  }

  @Test
  void formatsInEnglish() {
    assertThat(DatePatterns.of("EEEE d MMMM yyyy, 'day' D", ZoneOffset.UTC).formatDate(31))
        .isEqualTo("Sunday 1 February 1970, day 32");
  }

  @ParameterizedTest
  @ValueSource(strings = {"yyyy-MM-ddTHH", "YYYY-MM-dd", "yyyy 'open", "yyyy]"})
  void explainsABadPattern(String pattern) {
    assertThatThrownBy(() -> DatePatterns.of(pattern, ZoneOffset.UTC))
        .isInstanceOf(SegueException.class)
        .hasMessageContaining("`" + pattern + "` is not a date pattern");
  }
}
