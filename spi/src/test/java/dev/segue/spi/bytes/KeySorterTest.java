package dev.segue.spi.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeySorterTest {
  private record OwnArrays(byte[][] keys) implements KeySorter.Keys {
    @Override
    public byte[] array(int entry) {
      return keys[entry];
    }

    @Override
    public int start(int entry) {
      return 0;
    }

    @Override
    public int keyLength(int entry) {
      return keys[entry].length;
    }
  }

  @ParameterizedTest
  @CsvSource({"20, 0", "3000, 0", "3000, 13", "300, 300"})
  void sortsKeysAndKeepsEqualOnesInOrder(int count, int sharedBytes) {
    Random random = new Random(count + sharedBytes);

    byte[][] keys = new byte[count][];

    for (int entry = 0; entry < count; entry++) {
      keys[entry] = new byte[sharedBytes + random.nextInt(12)];
      for (int index = sharedBytes; index < keys[entry].length; index++) {
        keys[entry][index] = (byte) (random.nextInt(3) - 1);
      }
    }
    int[] entries = IntStream.range(0, count).toArray();

    KeySorter.sort(new OwnArrays(keys), entries, count);

    assertThat(Arrays.stream(entries).boxed().toList())
        .isEqualTo(
            IntStream.range(0, count)
                .boxed()
                .sorted(Comparator.comparing(entry -> keys[entry], Arrays::compareUnsigned))
                .toList());
  }
}
