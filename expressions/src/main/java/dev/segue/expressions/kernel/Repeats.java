package dev.segue.expressions.kernel;

import dev.segue.spi.vector.Vector;

/** Values that many rows have in common, and the place of each row's among them. */
record Repeats(Vector values, int[] places) {}
