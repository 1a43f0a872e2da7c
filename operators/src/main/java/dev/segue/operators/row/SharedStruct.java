package dev.segue.operators.row;

import static java.util.Objects.requireNonNull;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A struct that several columns take fields of. They ask for a batch in the fields' order. */
final class SharedStruct {
  private static final String COLUMN = "struct";

  private final Kernel struct;
  private final List<String> usedFields;
  private final ExpressionCompiler compiler;
  private @Nullable Batch computed;

  SharedStruct(Kernel struct, List<String> usedFields, Environment environment) {
    this.struct = struct;
    this.usedFields = usedFields;
    compiler = new ExpressionCompiler(StructType.of(new Field(COLUMN, struct.type())), environment);
  }

  /** The kernel that takes a field of what {@link #inputOf} gives. */
  Kernel compile(String field) {
    return compiler.compile(new Expression.Member(new Expression.ColumnReference(COLUMN), field));
  }

  /** The struct of some rows. The first used field computes it for the others. */
  Batch inputOf(String field, Batch rows) {
    if (field.equals(usedFields.get(0))) {
      computed = rows.withColumns(List.of(struct.evaluate(rows)));
    }
    return requireNonNull(computed);
  }
}
