package dev.segue.expressions.statistics;

import dev.segue.expressions.accumulator.AggregateSite;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.ArrayBuilder;
import dev.segue.spi.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ObjDoubleConsumer;

/**
 * The fractions at which a percentile is wanted.
 *
 * @param isArray whether they were written as an array, so that the result is one
 */
record Fractions(List<Double> values, boolean isArray) {
  /** Takes away an argument. */
  static Fractions take(AggregateSite call, int index) {
    Object given =
        call.takeConstant(
            index,
            call.type(index) instanceof ArrayType
                ? new ArrayType(Primitive.DOUBLE)
                : Primitive.DOUBLE);
    List<Double> values = new ArrayList<>();
    for (Object each : given instanceof List<?> list ? list : Collections.singletonList(given)) {
      if (!(each instanceof Double fraction && fraction >= 0 && fraction <= 1)) {
        throw call.error("a fraction must be from 0 to 1, but one is " + each);
      }
      values.add(fraction);
    }
    return new Fractions(values, given instanceof List);
  }

  DataType typeOf(DataType percentile) {
    return isArray ? new ArrayType(percentile) : percentile;
  }

  /** Appends one result, given a way to append the percentile at a fraction. */
  void append(VectorBuilder into, ObjDoubleConsumer<VectorBuilder> percentile) {
    if (values.isEmpty()) {
      into.appendNull();
    } else if (into instanceof ArrayBuilder array) {
      values.forEach(fraction -> percentile.accept(array.elements(), fraction));
      array.endRow();
    } else {
      percentile.accept(into, values.get(0));
    }
  }
}
