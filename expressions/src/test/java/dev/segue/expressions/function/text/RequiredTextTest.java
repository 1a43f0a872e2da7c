package dev.segue.expressions.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vectors;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RequiredTextTest {
  private static final List<String> ITEMS =
      List.of(
          "a", "a", "b", "b", "=", "é", "\\.", "\\\\", "\\d", "\\b", ".", "^", "$", "|", "?", "*",
          "+", "{2}", "{0,2}", "(", ")", "(a|^)", "(?:ab)", "(?=ab)", "(?<!b)", "(?i)", "[", "]",
          "[^a]", "[(|]", "\\x61", "\\1", "\\Q", "\\E", "}");

  @Test
  void noMatchStartsInWhatItSkips() {
    Random random = new Random(1);
    int skipped = 0;
    for (int trial = 0; trial < 20_000; trial++) {
      String regex = pick(random, ITEMS, 6);
      Pattern pattern;
      try {
        pattern = Pattern.compile(regex);
      } catch (PatternSyntaxException e) {
        continue;
      }
      for (int value = 0; value < 10; value++) {
        String text = pick(random, List.of("a", "a", "b", "b", "A", "=", ".", "1", "\\", "]"), 16);
        Matcher matcher = pattern.matcher(text);
        int skippable = skippable(regex, text);
        if (matcher.find()) {
          assertThat(skippable).as("%s in %s", regex, text).isBetween(0, matcher.start());
          skipped += skippable;
        }
      }
    }
    assertThat(skipped).isGreaterThan(1000);
  }

  @Test
  void itLooksForTheLongestPlainRun() {
    assertThat(skippable("(&|^)id=([^&]*)", "0123456789&id=7")).isEqualTo(6);
    assertThat(skippable("\\w+@example\\.org", "one two@example.org")).isZero();
    assertThat(skippable("\\w+@example\\.org", "two@example.com")).isEqualTo(RequiredText.ABSENT);
  }

  @Test
  void onlyAnExpressionOfPlainCharactersIsWhole() {
    assertThat(RequiredText.of("\\|é\\.").ifWhole()).isEqualTo("|é.".getBytes(UTF_8));
    assertThat(RequiredText.of("").ifWhole()).isEmpty();
    assertThat(List.of("a|b", "ab?", "^a", "a.", "a\\d", "(?i)a", "(a)", "a{1}"))
        .allSatisfy(regex -> assertThat(RequiredText.of(regex).ifWhole()).isNull());
  }

  private static int skippable(String regex, String text) {
    return RequiredText.of(regex)
        .skippable((BytesVector) Vectors.of(Primitive.STRING, List.of(text)), 0);
  }

  private static String pick(Random random, List<String> parts, int most) {
    return random
        .ints(1 + random.nextInt(most), 0, parts.size())
        .mapToObj(parts::get)
        .collect(Collectors.joining());
  }
}
