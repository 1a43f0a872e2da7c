package dev.segue.checkpoint.store;

import java.io.IOException;

/** Takes entries as a state file holds them. The bytes are valid during the call only. */
@FunctionalInterface
public interface EntryConsumer {
  /** Takes an entry whose value follows its key in one array. */
  void accept(byte[] bytes, int keyStart, int keyLength, int valueLength, long expiry)
      throws IOException;
}
