package dev.segue.operators.ordering;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.function.ColumnNames;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.List;

/** The keys that divide rows into partitions. */
public final class PartitionKeys {
  private PartitionKeys() {}

  /**
   * The keys as columns of a state table. It throws for a key whose equal values could differ in
   * their bytes.
   */
  public static StructType typeOf(List<Expression> keys, ExpressionCompiler compiler) {
    List<Field> fields = new ArrayList<>();
    for (Expression key : keys) {
      Field field = new Field(ColumnNames.of(key), compiler.compile(key).type());
      Comparators.of(field.type());
      fields.add(field);
    }
    return new StructType(fields);
  }
}
