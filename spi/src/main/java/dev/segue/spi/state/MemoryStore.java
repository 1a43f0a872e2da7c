package dev.segue.spi.state;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The plainest state table, for tests that run no query. */
public final class MemoryStore implements KeyValueStore {
  private final NavigableMap<byte[], Stored> entries = new TreeMap<>(Arrays::compareUnsigned);
  private long watermark;
  private long bytesPut;

  private record Stored(byte[] value, long expiry) {}

  /** An empty table, in a batch with a watermark. */
  public MemoryStore(long watermark) {
    this.watermark = watermark;
  }

  /** Starts a batch. */
  public void begin(long closing) {
    watermark = closing;
  }

  /** The bytes of all the values that have been put. */
  public long bytesPut() {
    return bytesPut;
  }

  public int size() {
    return entries.size();
  }

  @Override
  public @Nullable ByteReader get(StateKey key) {
    Stored found = entries.get(key.toByteArray());
    return found == null ? null : new ByteReader(found.value());
  }

  @Override
  public void put(StateKey key, ByteWriter value, long expiry) {
    bytesPut += value.size();
    entries.put(key.toByteArray(), new Stored(value.toByteArray(), expiry));
  }

  @Override
  public boolean add(StateKey key, long expiry) {
    return entries.putIfAbsent(key.toByteArray(), new Stored(new byte[0], expiry)) == null;
  }

  @Override
  public void delete(StateKey key) {
    entries.remove(key.toByteArray());
  }

  @Override
  public void scan(StateKey from, int prefixLength, Scanner scanner) {
    byte[] least = from.toByteArray();
    for (Map.Entry<byte[], Stored> entry : entries.tailMap(least).entrySet()) {
      byte[] key = entry.getKey();
      if (!Arrays.equals(key, 0, Math.min(key.length, prefixLength), least, 0, prefixLength)
          || !scanner.visit(new ByteReader(key), new ByteReader(entry.getValue().value()))) {
        return;
      }
    }
  }

  @Override
  public void forEach(Visitor visitor) {
    entries.forEach(
        (key, stored) -> visitor.visit(new ByteReader(key), new ByteReader(stored.value())));
  }

  @Override
  public void evict(@Nullable Visitor evicted) {
    entries.forEach(
        (key, stored) -> {
          if (evicted != null && stored.expiry() <= watermark) {
            evicted.visit(new ByteReader(key), new ByteReader(stored.value()));
          }
        });
    entries.values().removeIf(stored -> stored.expiry() <= watermark);
  }
}
