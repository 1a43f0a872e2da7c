package dev.segue.spi.vector;

/** The result of selecting rows that each own a range of elements. */
record Ranges(int[] offsets, int[] elements) {
  static Ranges select(int[] from, int[] rows, int count) {
    int[] offsets = new int[count + 1];
    for (int i = 0; i < count; i++) {
      offsets[i + 1] = Math.addExact(offsets[i], from[rows[i] + 1] - from[rows[i]]);
    }
    int[] elements = new int[offsets[count]];
    for (int i = 0; i < count; i++) {
      int shift = from[rows[i]] - offsets[i];
      for (int element = offsets[i]; element < offsets[i + 1]; element++) {
        elements[element] = element + shift;
      }
    }
    return new Ranges(offsets, elements);
  }
}
