package dev.segue.storage;

import java.io.IOException;
import java.io.InputStream;

/** A stream that reads into arrays, and gives a single byte by way of that. */
public abstract class BulkInputStream extends InputStream {
  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public abstract int read(byte[] target, int offset, int wanted) throws IOException;
}
