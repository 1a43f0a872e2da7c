package dev.segue.expressions.kernel;

import dev.segue.spi.vector.Vector;

/** Compares two values of one type, neither of which is null. */
@FunctionalInterface
public interface ValueOrder {
  int compare(Vector a, int rowA, Vector b, int rowB);
}
