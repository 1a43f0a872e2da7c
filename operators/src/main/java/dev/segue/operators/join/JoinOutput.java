package dev.segue.operators.join;

import dev.segue.expressions.cast.Casts;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A join's output columns. As in Spark, the keys come first, then the left side's other columns,
 * then the right side's.
 */
final class JoinOutput {
  private static final int NONE = -1;

  private final List<Column> columns = new ArrayList<>();
  private final IntPredicate isUsed;

  /** An output column, and where each side has it. Only a full join's key comes from both. */
  private record Column(Field field, int left, int right) {
    int in(Side side) {
      return side == Side.LEFT ? left : right;
    }
  }

  /** Some rows of a batch, in an array that is not written again. */
  record Picked(Batch batch, int[] rows) {}

  JoinOutput(JoinType type, PairColumns pair, IntPredicate isUsed) {
    this(type, pair, isUsed, false);
  }

  /** With {@code rightFirst}, the right side's columns come before the left side's. */
  JoinOutput(JoinType type, PairColumns pair, IntPredicate isUsed, boolean rightFirst) {
    this.isUsed = isUsed;
    StructType left = pair.input(Side.LEFT).schema();
    StructType right = pair.input(Side.RIGHT).schema();
    for (PairColumns.SharedKey key : pair.keys()) {
      columns.add(
          switch (type) {
            case FULL ->
                new Column(new Field(left.name(key.left()), key.type()), key.left(), key.right());
            case RIGHT -> new Column(right.fields().get(key.right()), NONE, key.right());
            default -> new Column(left.fields().get(key.left()), key.left(), NONE);
          });
    }
    for (int column = 0; column < left.size(); column++) {
      if (!pair.isKey(Side.LEFT, column)) {
        String name =
            type.testsExistence() ? left.name(column) : pair.outputName(Side.LEFT, column);
        columns.add(new Column(new Field(name, left.type(column)), column, NONE));
      }
    }
    int place = rightFirst ? pair.keys().size() : columns.size();
    for (int column = 0; column < right.size() && !type.testsExistence(); column++) {
      if (!pair.isKey(Side.RIGHT, column)) {
        columns.add(
            place++,
            new Column(
                new Field(pair.outputName(Side.RIGHT, column), right.type(column)), NONE, column));
      }
    }
  }

  Lineage.Builder lineage() {
    Lineage.Builder lineage = Lineage.builder();
    for (Column column : columns) {
      Side side = column.left() == NONE ? Side.RIGHT : Side.LEFT;
      lineage.add(
          column.field(),
          column.in(side.other()) == NONE
              ? new Lineage.Copy(side.input(), column.in(side))
              : new Lineage.Generated());
    }
    return lineage;
  }

  /** The keys of a full join that are event times on both sides. */
  Set<Integer> sharedEventTimes(PairColumns pair) {
    return IntStream.range(0, columns.size())
        .filter(
            index ->
                Arrays.stream(Side.values())
                    .allMatch(
                        side ->
                            pair.input(side).eventTimes().contains(columns.get(index).in(side))))
        .boxed()
        .collect(Collectors.toSet());
  }

  /** The columns of a side that reach a later step. */
  BitSet usedOf(Side side) {
    BitSet used = new BitSet();
    IntStream.range(0, columns.size())
        .filter(isUsed)
        .map(index -> columns.get(index).in(side))
        .filter(column -> column != NONE)
        .forEach(used::set);
    return used;
  }

  /** The output for so many pairs. A side that is missing gives nulls. */
  List<Vector> assemble(@Nullable Picked left, @Nullable Picked right, int count) {
    List<Vector> vectors = new ArrayList<>(columns.size());
    for (Column column : columns) {
      DataType type = column.field().type();
      if (!isUsed.test(vectors.size())) {
        vectors.add(new NullVector(count));
      } else if (left != null && column.left() != NONE) {
        vectors.add(gather(left, column.left(), count, type));
      } else if (right != null && column.right() != NONE) {
        vectors.add(gather(right, column.right(), count, type));
      } else {
        vectors.add(Vectors.nulls(type, count));
      }
    }
    return vectors;
  }

  private static Vector gather(Picked from, int column, int count, DataType type) {
    Vector values = from.batch().column(column).select(from.rows(), count);
    return values instanceof NullVector || values.type().equals(type)
        ? values
        : Casts.cast(values, type);
  }
}
