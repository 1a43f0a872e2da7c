package dev.segue.checkpoint.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyOrderTest {
  /**
   * Few different bytes, so that keys tie for long, end in zeros, and are each other's prefixes.
   */
  private static final byte[] ALPHABET = {0, 0, 0, 1, 127, -128, -1};

  @ParameterizedTest
  @ValueSource(ints = {0, 7, 300})
  void aScanMeetsTheLivingKeysInOrder(int sharedBytes) {
    Random random = new Random(sharedBytes);
    MemoryGroup group = new MemoryGroup();
    NavigableSet<byte[]> model = new TreeSet<>(Arrays::compareUnsigned);
    for (int round = 0; round < 40; round++) {
      for (int left = random.nextInt(round % 5 == 0 ? 2000 : 30); left > 0; left--) {
        byte[] key = draw(random, sharedBytes);
        byte[] old = random.nextInt(3) == 0 ? model.ceiling(key) : null;
        if (old == null) {
          group.add(key, 0, key.length, KeyHash.of(key, 0, key.length), KeyValueStore.NEVER);
          model.add(key);
        } else {
          group.remove(old, 0, old.length, KeyHash.of(old, 0, old.length));
          model.remove(old);
        }
      }
      byte[] from = draw(random, sharedBytes);
      List<String> found = new ArrayList<>();
      group.scan(
          new StateKey().wrap(from, 0, from.length),
          0,
          (key, value) ->
              found.add(
                  HexFormat.of()
                      .formatHex(key.array(), key.position(), key.position() + key.remaining())));
      assertThat(found)
          .isEqualTo(model.tailSet(from).stream().map(HexFormat.of()::formatHex).toList());
    }
  }

  private static byte[] draw(Random random, int sharedBytes) {
    byte[] key = new byte[sharedBytes + random.nextInt(20)];
    for (int index = sharedBytes; index < key.length; index++) {
      key[index] = ALPHABET[random.nextInt(ALPHABET.length)];
    }
    return key;
  }
}
