package dev.segue.operators.rank;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.expressions.kernel.ValueOrder;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code top}. Rows that tie keep their read order. */
public final class TopStep extends StepDefinition<TopStep.Properties> {
  public record Properties(
      @Property(value = "How many rows.", shape = Property.Shape.SHORTHAND) int n,
      @Property(
              value =
                  "Expressions, each with an optional `desc` and `nulls first` or `nulls last`. Ties keep their read order.",
              orElse = "[]")
          List<Expression> orderBy) {
    public Properties {
      if (n < 0) {
        throw new SegueException("`n` cannot be negative, but is " + n);
      }
    }
  }

  private record Key(Kernel value, ValueOrder order, int direction, int nullSide) {}

  /** A row that may be among the first, with its batch's sort keys. */
  private record Candidate(Batch rows, List<Vector> keys, int row) {}

  public TopStep() {
    super("top", Properties.class, "Keeps the first rows of each batch, in some order.");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    List<Key> keys = new ArrayList<>();
    for (Expression item : properties.orderBy()) {
      Expression.Ordering ordering =
          item instanceof Expression.Ordering given
              ? given
              : new Expression.Ordering(item, false, true);
      Kernel value = ExpressionCompiler.over(context).compile(ordering.value());
      keys.add(
          new Key(
              value,
              Comparators.of(value.type()),
              ordering.descending() ? -1 : 1,
              ordering.nullsFirst() ? -1 : 1));
    }
    Supplier<Operator> ranking = () -> new Ranking(properties.n(), keys);
    return StepPlan.of(Lineage.unchanged(context.input().schema(), properties.orderBy()), ranking)
        .distributed(new Distribution.Single(ranking));
  }

  private static final class Ranking extends Operator {
    private final int most;
    private final List<Key> keys;
    private final List<Candidate> candidates = new ArrayList<>();

    /** The last of the best rows so far, once there are enough. Only a row before it matters. */
    private @Nullable Candidate bar;

    Ranking(int most, List<Key> keys) {
      this.most = most;
      this.keys = keys;
    }

    @Override
    public void process(int input, Batch rows, OperatorContext context) {
      List<Vector> values = keys.stream().map(key -> key.value().evaluate(rows)).toList();
      for (int row = 0; row < rows.size() && most > 0; row++) {
        if (bar == null || compare(values, row, bar) < 0) {
          candidates.add(new Candidate(rows, values, row));
        }
      }
      if (candidates.size() > 2L * most) {
        trim();
      }
    }

    @Override
    public void finish(OperatorContext context) throws IOException {
      trim();
      for (int from = 0; from < candidates.size(); ) {
        Batch rows = candidates.get(from).rows();
        int to = from + 1;
        while (to < candidates.size()
            && to - from < Batch.ROWS
            && candidates.get(to).rows().equals(rows)) {
          to++;
        }
        context.emit(
            rows.select(
                candidates.subList(from, to).stream().mapToInt(Candidate::row).toArray(),
                to - from));
        from = to;
      }
      candidates.clear();
      bar = null;
    }

    private void trim() {
      candidates.sort((a, b) -> compare(a.keys(), a.row(), b));
      if (candidates.size() >= most && most > 0) {
        candidates.subList(most, candidates.size()).clear();
        bar = candidates.get(most - 1);
      }
    }

    private int compare(List<Vector> values, int row, Candidate other) {
      for (int i = 0; i < keys.size(); i++) {
        Key key = keys.get(i);
        boolean isNull = values.get(i).isNull(row);
        boolean otherIsNull = other.keys().get(i).isNull(other.row());
        int order =
            isNull || otherIsNull
                ? key.nullSide() * Boolean.compare(isNull, otherIsNull)
                : key.direction()
                    * Integer.signum(
                        key.order().compare(values.get(i), row, other.keys().get(i), other.row()));
        if (order != 0) {
          return order;
        }
      }
      return 0;
    }
  }
}
