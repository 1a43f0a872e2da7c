package dev.segue.spi.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class KeyTableTest {
  @Test
  void numbersDistinctKeysInOrderOfArrival() {
    Random random = new Random(1);
    KeyTable table = new KeyTable(1);
    Map<String, Integer> model = new HashMap<>();
    for (int i = 0; i < 20_000; i++) {
      String text = "k".repeat(random.nextInt(20)) + random.nextInt(500);
      byte[] key = text.getBytes(UTF_8);
      int hash = KeyHash.of(key, 0, key.length);
      assertThat(table.find(key, 0, key.length, hash)).isEqualTo(model.getOrDefault(text, -1));
      model.putIfAbsent(text, model.size());
      assertThat(table.add(key, 0, key.length, hash)).isEqualTo(model.get(text));
    }
  }

  @Test
  void numbersManyKeysAtOnceAsItDoesOneByOne() {
    Random random = new Random(2);
    byte[] data = new byte[4000];
    random.nextBytes(data);
    KeyTable table = new KeyTable(1);
    KeyTable model = new KeyTable(1);
    for (int round = 0; round < 40; round++) {
      int count = random.nextInt(1000);
      int[] starts = random.ints(count, 0, data.length - 12).toArray();
      int[] lengths = random.ints(count, 0, 12).toArray();
      int[] hashes = new int[count];
      KeyHash.ofAll(data, starts, lengths, count, hashes);
      int[] expected = new int[count];
      Arrays.setAll(expected, key -> model.add(data, starts[key], lengths[key], hashes[key]));

      int[] ids = new int[count];
      table.addAll(data, starts, lengths, hashes, count, ids);

      assertThat(ids).isEqualTo(expected);
    }
  }

  @Test
  void spreadsCountingKeysEvenlyOverTheGroups() {
    int[] sizes = new int[KeyHash.DEFAULT_GROUPS];
    for (int i = 0; i < 128_000; i++) {
      byte[] key = ("order-" + i).getBytes(UTF_8);
      sizes[KeyHash.group(KeyHash.of(key, 0, key.length), sizes.length)]++;
    }
    assertThat(Arrays.stream(sizes).boxed())
        .allSatisfy(size -> assertThat(size).isBetween(850, 1150));
  }
}
