package dev.segue.spi.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeySorterTest {
  @ParameterizedTest
  @CsvSource({"20, 0", "3000, 0", "3000, 13", "300, 300"})
  void sortsKeysAndKeepsEqualOnesInOrder(int count, int sharedBytes) {
    Random random = new Random(count + sharedBytes);
    ByteWriter data = new ByteWriter(0);
    byte[][] keys = new byte[count][];
    int[] starts = new int[count];
    int[] lengths = new int[count];
    for (int entry = 0; entry < count; entry++) {
      keys[entry] = new byte[sharedBytes + random.nextInt(12)];
      for (int index = sharedBytes; index < keys[entry].length; index++) {
        keys[entry][index] = (byte) (random.nextInt(3) - 1);
      }
      starts[entry] = data.size();
      lengths[entry] = keys[entry].length;
      data.write(keys[entry]);
    }
    int[] entries = IntStream.range(0, count).toArray();

    KeySorter.sort(data.toByteArray(), starts, lengths, entries, count);

    assertThat(Arrays.stream(entries).boxed().toList())
        .isEqualTo(
            IntStream.range(0, count)
                .boxed()
                .sorted(Comparator.comparing(entry -> keys[entry], Arrays::compareUnsigned))
                .toList());
  }
}
