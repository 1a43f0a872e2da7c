package dev.segue.expressions.accumulator;

import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Values;

/** Which end of an order an aggregate keeps. */
enum Direction {
  LEAST,
  GREATEST;

  /** The accumulator of {@code min} or {@code max}. */
  Accumulator accumulator(DataType type) {
    return Values.isLong(type) || type.isFloating()
        ? new NumericExtreme(type, this)
        : new RankedValue(type, this);
  }
}
