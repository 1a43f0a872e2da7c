package dev.segue.spi.vector;

/**
 * Byte strings that lie in one array. Vectors that share one instance share a dictionary, so work
 * done for an entry may be remembered by the instance's identity.
 */
public final class Slices {
  private final byte[] data;
  private final int[] starts;
  private final int[] lengths;
  private final int count;

  public Slices(byte[] data, int[] starts, int[] lengths, int count) {
    this.data = data;
    this.starts = starts;
    this.lengths = lengths;
    this.count = count;
  }

  public byte[] data() {
    return data;
  }

  public int[] starts() {
    return starts;
  }

  public int[] lengths() {
    return lengths;
  }

  public int count() {
    return count;
  }
}
