package dev.segue.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Utf8Test {
  private static final int[] EDGES = {
    'a', 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc1, 0xc2, 0xdf, 0xe0, 0xe1, 0xec, 0xed, 0xee,
    0xef, 0xf0, 0xf1, 0xf3, 0xf4, 0xf5
  };

  @Test
  void agreesWithTheJdkOnEveryFourBytesAtTheEdgesOfTheRanges() {
    Random random = new Random(1);
    for (int choice = 0; choice < Math.pow(EDGES.length, 4); choice++) {
      byte[] text = "a".repeat(4 + random.nextInt(20)).getBytes(UTF_8);
      int start = random.nextInt(text.length - 3);
      for (int i = 0, rest = choice; i < 4; i++, rest /= EDGES.length) {
        text[start + i] = (byte) EDGES[rest % EDGES.length];
      }
      // Bytes after the stretch must not count.
      byte[] padded = Arrays.copyOf(text, text.length + random.nextInt(10));
      Arrays.fill(padded, text.length, padded.length, (byte) 0xbf);
      assertThat(Utf8.isValid(padded, 0, text.length))
          .as(() -> HexFormat.of().formatHex(text))
          .isEqualTo(Arrays.equals(text, new String(text, UTF_8).getBytes(UTF_8)));
    }
  }
}
