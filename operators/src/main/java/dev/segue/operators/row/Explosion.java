package dev.segue.operators.row;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.NamedExpression;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * {@code explode} and {@code explode_outer}: a row for each element of an array, or each entry of a
 * map.
 */
final class Explosion {
  private static final String INNER = "explode";
  private static final String OUTER = "explode_outer";

  private final Expression argument;
  private final Kernel collection;
  private final boolean keepsEmpty;
  private final int position;
  private final List<Field> fields = new ArrayList<>();

  /** The position is that of its first column in the step's output. */
  Explosion(NamedExpression item, int position, ExpressionCompiler compiler) {
    Expression.Call call = (Expression.Call) withoutAlias(item.value());
    if (call.arguments().size() != 1) {
      throw new SegueException("`" + call.name() + "` takes one array or map");
    }
    this.argument = call.arguments().get(0);
    this.collection = compiler.compile(argument);
    this.keepsEmpty = call.name().equals(OUTER);
    this.position = position;
    List<String> names =
        item.value() instanceof Expression.Alias alias ? alias.names() : List.of(item.name());
    if (collection.type() instanceof ArrayType array && names.size() == 1) {
      fields.add(new Field(names.get(0), array.element()));
    } else if (collection.type() instanceof MapType map
        && (names.size() == 2 || names.equals(List.of("col")))) {
      fields.add(new Field(names.size() == 2 ? names.get(0) : "key", map.key()));
      fields.add(new Field(names.size() == 2 ? names.get(1) : "value", map.value()));
    } else {
      throw new SegueException(
          "`"
              + call.name()
              + "` takes an array and gives one column, or takes a map and gives two, named `as (k, v)`. But `"
              + ExpressionPrinter.print(argument)
              + "` is "
              + collection.type()
              + ", named "
              + names
              + ".");
    }
  }

  static boolean isCalledBy(Expression item) {
    return withoutAlias(item) instanceof Expression.Call call
        && (call.name().equals(INNER) || call.name().equals(OUTER));
  }

  private static Expression withoutAlias(Expression item) {
    return item instanceof Expression.Alias alias ? alias.value() : item;
  }

  Expression argument() {
    return argument;
  }

  List<Field> fields() {
    return fields;
  }

  /**
   * Gives the repeated rows' other columns, with the elements among them, in batches of the usual
   * size.
   */
  void explode(Batch rows, UnaryOperator<Batch> others, BatchConsumer out) throws IOException {
    Vector values = collection.evaluate(rows);
    int[] offsets =
        values instanceof ArrayVector array ? array.offsets() : ((MapVector) values).offsets();
    List<Vector> parts =
        values instanceof MapVector map
            ? List.of(map.keys(), map.values())
            : List.of(((ArrayVector) values).elements());
    int[] sources = new int[Batch.ROWS];
    int[] elements = new int[Batch.ROWS];
    int count = 0;
    for (int row = 0; row < rows.size(); row++) {
      int length = values.isNull(row) ? 0 : offsets[row + 1] - offsets[row];
      for (int i = 0; i < Math.max(length, keepsEmpty ? 1 : 0); i++) {
        sources[count] = row;
        elements[count++] = length == 0 ? -1 : offsets[row] + i;
        if (count == Batch.ROWS) {
          out.accept(insert(others.apply(rows.select(sources.clone(), count)), parts, elements));
          count = 0;
        }
      }
    }
    if (count > 0) {
      out.accept(insert(others.apply(rows.select(sources, count)), parts, elements));
    }
  }

  private Batch insert(Batch rows, List<Vector> parts, int[] elements) {
    List<Vector> columns = new ArrayList<>(rows.columns());
    for (int part = 0; part < parts.size(); part++) {
      VectorBuilder column = VectorBuilder.of(fields.get(part).type(), rows.size());
      for (int row = 0; row < rows.size(); row++) {
        if (elements[row] < 0) {
          column.appendNull();
        } else {
          column.appendFrom(parts.get(part), elements[row]);
        }
      }
      columns.add(position + part, column.build());
    }
    return rows.withColumns(columns);
  }
}
