package dev.segue.checkpoint.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryGroupTest {
  private final MemoryGroup group = new MemoryGroup();
  private final Map<String, String> model = new TreeMap<>();

  @ParameterizedTest
  @ValueSource(ints = {8, 200, 20_000})
  void keepsItsEntriesAsItGrowsByPagesIsCompactedAndShrinks(int longestValue) throws IOException {
    Random random = new Random(longestValue);
    int writes = 2_000_000 / (longestValue + 100);
    for (int keys : List.of(100, 100 * writes, writes, 50, 50, 100 * writes, 100 * writes)) {
      Map<String, String> changes = new TreeMap<>();
      for (int write = 0; write < writes; write++) {
        String key = "key " + random.nextInt(keys);
        String value = Character.toString('a' + write % 26).repeat(random.nextInt(longestValue));
        if (!model.containsKey(key) && write / 300 % 2 == 1) {
          putNew(key, value, keys);
        } else {
          put(key, value, keys);
        }
        changes.put(key, value);
      }
      assertThat(group.rewrites()).isEqualTo(writes - changes.size());
      assertThat(logAndSettle()).isEqualTo(changes);
      assertHoldsTheModel();
      if (keys == 50) {
        group.evict(
            random.nextBoolean() ? writes : 100L * writes, (key, value) -> model.remove(text(key)));
        assertHoldsTheModel();
      }
    }
  }

  @Test
  void logsEachOverwrittenValueOnceWhateverCompactionsFollow() throws IOException {
    Random random = new Random(1);
    for (int batch = 0; batch < 200; batch++) {
      Map<String, String> changes = new TreeMap<>();
      for (int write = random.nextInt(1500); write > 0; write--) {
        int number = random.nextInt(1000);
        String key = "key " + number;
        // One in four has another length than usual, and so leaves a dead entry.
        put(key, (1000 + write) + (random.nextInt(4) == 0 ? "+" : ""), number);
        changes.put(key, model.get(key));
      }
      group.evict(batch % 10 == 0 ? 990 : 20, (key, value) -> model.remove(text(key)));
      changes.keySet().retainAll(model.keySet());
      assertThat(logAndSettle()).isEqualTo(changes);
      assertHoldsTheModel();
    }
  }

  @Test
  void aValueOfTheSameLengthAndExpiryTakesNoNewEntry() {
    put("key", "old", 1);
    group.settle();
    put("key", "new", 1);
    assertThat(group.entryCount()).isEqualTo(1);
    put("key", "end", 2);
    group.evict(1, null);
    assertHoldsTheModel();
  }

  @Test
  void aKeyThatWasRemovedCanBePutAsNew() {
    put("key", "old", 1);
    group.evict(1, null);
    putNew("key", "new", 2);
    assertHoldsTheModel();
  }

  @Test
  void aGrowingGroupHoldsLittleMoreThanItsEntries() {
    for (int key = 0; key < 5000; key++) {
      put("key " + key, "x".repeat(1000), KeyValueStore.NEVER);
      assertThat(group.memoryBytes()).isLessThan(1500L * key + (1 << 19));
    }
  }

  private Map<String, String> logAndSettle() throws IOException {
    Map<String, String> logged = new TreeMap<>();
    group.forEachChange(
        (bytes, start, keyLength, valueLength, expiry) ->
            assertThat(
                    logged.put(
                        new String(bytes, start, keyLength, UTF_8),
                        new String(bytes, start + keyLength, valueLength, UTF_8)))
                .isNull());
    group.settle();
    return logged;
  }

  private void put(String key, String value, long expiry) {
    byte[] bytes = (key + value).getBytes(UTF_8);
    group.put(
        bytes,
        0,
        key.length(),
        KeyHash.of(bytes, 0, key.length()),
        expiry,
        bytes,
        key.length(),
        value.length());
    model.put(key, value);
  }

  private void putNew(String key, String value, long expiry) {
    group.putNew(writerOf(key), writerOf(value), expiry);
    model.put(key, value);
  }

  private static ByteWriter writerOf(String text) {
    ByteWriter bytes = new ByteWriter(0);
    bytes.write(text.getBytes(UTF_8));
    return bytes;
  }

  private void assertHoldsTheModel() {
    List<Map.Entry<String, String>> scanned = new ArrayList<>();
    group.scan(new StateKey(), 0, (key, value) -> scanned.add(Map.entry(text(key), text(value))));
    assertThat(scanned).isEqualTo(List.copyOf(model.entrySet()));
    ByteReader found = new ByteReader(new byte[0]);
    model.forEach(
        (key, value) -> {
          byte[] bytes = key.getBytes(UTF_8);
          assertThat(group.read(bytes, 0, bytes.length, KeyHash.of(bytes, 0, bytes.length), found))
              .isTrue();
          assertThat(text(found)).isEqualTo(value);
        });
  }

  private static String text(ByteReader bytes) {
    return new String(bytes.copyRemaining(), UTF_8);
  }
}
