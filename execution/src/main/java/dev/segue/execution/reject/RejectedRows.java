package dev.segue.execution.reject;

import static java.util.Objects.requireNonNull;

import dev.segue.planner.graph.NodeId;
import dev.segue.spi.step.Rejection;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Origin;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows of a step's input that it has set aside, all for one reason. */
record RejectedRows(NodeId step, int input, Rejection reason, String message, Batch rows) {
  private static final int FACTS = 4;

  static RejectedRows ofPage(Batch page) {
    int width = page.columns().size() - FACTS;
    List<@Nullable Object> facts =
        page.withColumns(page.columns().subList(width, width + FACTS)).row(0);
    return new RejectedRows(
        new NodeId((Integer) requireNonNull(facts.get(0))),
        (Integer) requireNonNull(facts.get(1)),
        Rejection.values()[(Integer) requireNonNull(facts.get(2))],
        (String) requireNonNull(facts.get(3)),
        page.withColumns(page.columns().subList(0, width)));
  }

  /** The rows, followed by the other facts as constant columns, so that a block can hold them. */
  Batch toPage() {
    List<Vector> columns = new ArrayList<>(rows.columns());
    IntStream.of(step.value(), input, reason.ordinal())
        .forEach(fact -> columns.add(Vectors.constant(Primitive.INT, fact, rows.size())));
    columns.add(Vectors.constant(Primitive.STRING, message, rows.size()));
    return rows.withColumns(columns);
  }

  RejectedRows with(Batch replaced) {
    return new RejectedRows(step, input, reason, message, replaced);
  }

  Origin origin() {
    return requireNonNull(rows.origin());
  }

  /** Whether some columns were never read, and the rows' places in their source are known. */
  boolean canBeCompleted(StructType columns) {
    return rows.origin() != null
        && origin().positions() != null
        && IntStream.range(0, columns.size())
            .anyMatch(
                column ->
                    rows.column(column) instanceof NullVector
                        && columns.type(column) != Primitive.VOID);
  }
}
