package dev.segue.operators.row;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.FunctionCatalog;
import dev.segue.expressions.NamedExpression;
import dev.segue.expressions.function.Generator;
import dev.segue.expressions.kernel.Elements;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.RowSizes;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A generator, such as {@code explode}: it repeats a row for each of the structs that the generator
 * gives for it.
 */
final class Explosion {

  private final Expression.Call call;
  private final Kernel generator;
  private final boolean keepsEmpty;
  private final List<Field> fields = new ArrayList<>();

  /** Takes a slice's rows that give any, and then each batch of their repeats. */
  interface Consumer {
    /** The columns to repeat. */
    Batch prepare(Batch rows);

    void accept(Batch repeated, List<Vector> generated) throws IOException;
  }

  private final Slicer slicer = new Slicer();

  Explosion(NamedExpression item, ExpressionCompiler compiler) {
    call = (Expression.Call) withoutAlias(item.value());
    generator = compiler.compileGenerator(call);
    keepsEmpty = FunctionCatalog.generatorOf(call).orElseThrow().keepsEmpty();
    StructType columns = Generator.columnsOf(generator);
    List<String> names =
        item.value() instanceof Expression.Alias alias ? alias.names() : List.of(item.name());
    if (names.size() != columns.size()) {
      throw new SegueException(
          "`"
              + ExpressionPrinter.print(call)
              + "` gives the columns "
              + columns.names()
              + ", but is named "
              + names
              + ". In a `select`, give each a name, as in `as ("
              + String.join(", ", columns.names())
              + ")`.");
    }
    names.forEach(name -> fields.add(new Field(name, columns.type(fields.size()))));
  }

  static boolean isCalledBy(Expression item) {
    return FunctionCatalog.generatorOf(withoutAlias(item)).isPresent();
  }

  private static Expression withoutAlias(Expression item) {
    return item instanceof Expression.Alias alias ? alias.value() : item;
  }

  Expression call() {
    return call;
  }

  List<Field> fields() {
    return fields;
  }

  /** Gives batches that are bounded both in rows and in bytes. */
  void explode(Batch rows, Consumer out) throws IOException {
    slicer.cut(
        rows,
        slice -> {
          ArrayVector generated = (ArrayVector) generator.evaluate(slice);
          repeat(slice, generated, out);
          return Vectors.estimateBytes(generated);
        });
  }

  /** Ends a task. */
  void finish() {
    slicer.reset();
  }

  private void repeat(Batch rows, ArrayVector generated, Consumer out) throws IOException {
    int[] offsets = generated.offsets();
    // The other columns are not computed for a row that gives none.
    int[] givers =
        IntStream.range(0, rows.size())
            .filter(
                row -> keepsEmpty || (!generated.isNull(row) && offsets[row + 1] > offsets[row]))
            .toArray();
    Batch prepared =
        out.prepare(givers.length == rows.size() ? rows : rows.select(givers, givers.length));
    int[] sources = new int[Batch.ROWS];
    int[] elements = new int[Batch.ROWS];
    int count = 0;
    long bytes = 0;
    for (int giver = 0; giver < givers.length; giver++) {
      int row = givers[giver];
      int length = generated.isNull(row) ? 0 : offsets[row + 1] - offsets[row];
      long bytesEach = RowSizes.of(prepared.columns(), giver);
      for (int i = 0; i < Math.max(length, 1); i++) {
        sources[count] = giver;
        elements[count++] = length == 0 ? -1 : offsets[row] + i;
        bytes += bytesEach;
        boolean isLast = giver == givers.length - 1 && i >= length - 1;
        if (isLast || count == Batch.ROWS || bytes >= RowSizes.BATCH_BYTES) {
          out.accept(
              prepared.select(Arrays.copyOf(sources, count), count),
              ((StructVector)
                      Elements.pick(generated.elements(), Arrays.copyOf(elements, count), count))
                  .fields());
          count = 0;
          bytes = 0;
        }
      }
    }
  }
}
