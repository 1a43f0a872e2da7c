package dev.segue.benchmarks.kernels;

import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/** Hashes 16-byte keys, and adds them to or finds them in a table. Probes include the hashing. */
public class HashBenchmark extends KernelBenchmark {
  private final byte[][] keys = SampleEvents.keys(1);
  private final byte[][] strangers = SampleEvents.keys(2);
  private final KeyTable table = new KeyTable(SampleEvents.ROWS);

  @Setup
  public void fill() {
    add();
  }

  @Benchmark
  public int hash() {
    int sum = 0;
    for (byte[] key : keys) {
      sum += KeyHash.of(key, 0, key.length);
    }
    return sum;
  }

  @Benchmark
  public int add() {
    table.clear();
    for (byte[] key : keys) {
      table.add(key, 0, key.length, KeyHash.of(key, 0, key.length));
    }
    return table.size();
  }

  @Benchmark
  public int findPresent() {
    return find(keys);
  }

  @Benchmark
  public int findAbsent() {
    return find(strangers);
  }

  private int find(byte[][] wanted) {
    int sum = 0;
    for (byte[] key : wanted) {
      sum += table.find(key, 0, key.length, KeyHash.of(key, 0, key.length));
    }
    return sum;
  }
}
