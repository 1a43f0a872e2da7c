package dev.segue.planner.graph;

import dev.segue.expressions.cast.Casts;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Selects, repeats and widens columns, such as to give the members of a union one schema.
 *
 * @param sources for each column of the output, its column of the input; -1 for nulls
 * @param unreadable why an output column stands for stored data that cannot be read
 */
public record Reshape(
    StructType input, StructType output, List<Integer> sources, Map<Integer, String> unreadable)
    implements Operation, RowStep {
  /** The reshape that turns some columns into others by name, hidden ones too. */
  public static Reshape byName(StreamType from, StreamType to) {
    List<Integer> sources = new ArrayList<>();
    for (int column = 0; column < to.schema().size(); column++) {
      String name = to.schema().name(column);
      boolean staysInPlace =
          column < from.schema().size() && from.schema().name(column).equals(name);
      sources.add(staysInPlace ? column : from.schema().find(name));
    }
    to.hidden()
        .names()
        .forEach(name -> sources.add(from.schema().size() + from.hidden().indexOf(name)));
    return new Reshape(from.all(), to.all(), sources, Map.of());
  }

  /** Some rows of the input as rows of the output. A stand-in for an unread column stays one. */
  public Batch apply(Batch rows) {
    List<Vector> columns = new ArrayList<>(output.size());
    for (int source : sources) {
      DataType type = output.type(columns.size());
      Vector column = source < 0 ? null : rows.column(source);
      if (column == null
          || (column instanceof NullVector && input.type(source) == Primitive.VOID)) {
        columns.add(Vectors.nulls(type, rows.size()));
      } else {
        columns.add(
            column instanceof NullVector || column.type().equals(type)
                ? column
                : Casts.widen(column, type));
      }
    }
    return rows.withColumns(columns)
        .withKinds(rows.kinds() == null ? null : rows.kinds().withColumnsFrom(sources));
  }

  Lineage.Derivation derivation(int column) {
    int source = sources.get(column);
    DataType type = output.type(column);
    if (source < 0) {
      return new Lineage.Computed(
          new Expression.Cast(new Expression.Literal(Primitive.VOID, null), type, false));
    }
    return input.type(source).equals(type)
        ? new Lineage.Copy(0, source)
        : new Lineage.Computed(
            new Expression.Cast(new Expression.ColumnReference(input.name(source)), type, false));
  }

  @Override
  public <R> R accept(Visitor<R> visitor, PlanNode node) throws IOException {
    return visitor.rowStep(this, node);
  }
}
