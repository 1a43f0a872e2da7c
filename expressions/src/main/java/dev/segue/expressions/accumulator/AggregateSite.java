package dev.segue.expressions.accumulator;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call of an aggregate being compiled. Its arguments are those that the accumulator will get.
 */
public interface AggregateSite {
  int size();

  /** Whether it is {@code count(*)}. */
  boolean countsRows();

  boolean isDistinct();

  DataType type(int index);

  Expression argument(int index);

  /** Checks the number of arguments. */
  AggregateSite takes(int least, int most);

  /** Casts the arguments, which must be exactly one for each type. */
  void takeOnly(DataType... wanted);

  /** Casts an argument. */
  void convert(int index, DataType wanted);

  /**
   * Takes away an argument, which must be a constant, and gives its value; null if there is no such
   * argument.
   */
  @Nullable Object takeConstant(int index, DataType wanted);

  /** Takes away the sort orders of {@code within group}. */
  List<Expression.Ordering> takeOrder();

  /** Gives the accumulator other arguments. */
  void replaceArguments(List<Expression> arguments);

  SegueException error(String problem);
}
