package dev.segue.checkpoint.store;

import dev.segue.spi.state.StateKey;

/**
 * What rules a run out without reading it.
 *
 * @param prefixes the keys' first bytes, for scans; it is empty if the length is zero
 */
record RunFilters(BloomFilter keys, BloomFilter prefixes, int prefixLength) {
  /** Whether a key of the run may start as another does. */
  boolean mayHoldPrefix(StateKey key, int length) {
    return prefixLength == 0
        || length < prefixLength
        || prefixes.mayHold(BloomFilter.hash(key.array(), key.start(), prefixLength));
  }

  void halve() {
    keys.halve();
    prefixes.halve();
  }

  long memoryBytes() {
    return keys.memoryBytes() + prefixes.memoryBytes();
  }
}
