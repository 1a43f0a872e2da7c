package dev.segue.spi.step;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A step's output columns, and how they follow from its inputs. From this the planner knows which
 * columns need reading, which keep their watermark, which filters may move, and how to compute an
 * event time straight from a source's row.
 *
 * @param derivations one for each output column
 * @param reads what the step evaluates whichever of its columns are used
 * @param opaque whether it may read any column
 */
public record Lineage(
    StructType output, List<Derivation> derivations, List<Read> reads, boolean opaque) {
  /** Where an output column comes from. */
  public sealed interface Derivation {}

  /** It is a column of an input, untouched. */
  public record Copy(int input, int column) implements Derivation {}

  /** It is an expression over the same row of the first input, evaluated only if it is used. */
  public record Computed(Expression value) implements Derivation {}

  /**
   * It is an input's event time, which the watermark may have passed. The step {@link #reads} it.
   */
  public record Delayed(Copy source) implements Derivation {}

  /** It comes from what the step {@link #reads}. */
  public record Generated() implements Derivation {}

  /** An expression over an input. */
  public record Read(int input, Expression value) {}

  /** The first input's columns as they are, from a step that evaluates some expressions. */
  public static Lineage unchanged(StructType input, List<Expression> reads) {
    return builder().copies(0, input).reads(0, reads).build();
  }

  /** The columns of a user's code, of which nothing more is known. */
  public static Lineage opaque(StructType output) {
    return new Lineage(
        output, Collections.nCopies(output.size(), new Generated()), List.of(), true);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Collects output columns, in order. */
  public static final class Builder {
    private final List<Field> fields = new ArrayList<>();
    private final List<Derivation> derivations = new ArrayList<>();
    private final List<Read> reads = new ArrayList<>();

    private Builder() {}

    /**
     * Adds a column. A random one counts as {@link Generated}, since computing it again would give
     * other values.
     */
    public Builder add(Field field, Derivation derivation) {
      if (derivation instanceof Computed computed && Volatility.isRandom(computed.value())) {
        return add(field, new Generated()).reads(0, List.of(computed.value()));
      }
      fields.add(field);
      derivations.add(derivation);
      return this;
    }

    /** Adds all of an input's columns, untouched. */
    public Builder copies(int input, StructType columns) {
      for (int column = 0; column < columns.size(); column++) {
        add(columns.fields().get(column), new Copy(input, column));
      }
      return this;
    }

    /**
     * Adds an input's column, for a step that may give it after the watermark has passed it. It
     * then stops being an event time.
     *
     * @param inTime whether the step never does so with this column
     */
    public Builder delayed(String name, int input, StreamType type, int column, boolean inTime) {
      Field field = new Field(name, type.schema().type(column));
      return inTime || !type.eventTimes().contains(column)
          ? add(field, new Copy(input, column))
          : add(field, new Delayed(new Copy(input, column)))
              .reads(input, List.of(new Expression.ColumnReference(type.schema().name(column))));
    }

    public Builder generated(List<Field> more) {
      more.forEach(field -> add(field, new Generated()));
      return this;
    }

    public Builder reads(int input, List<Expression> values) {
      for (Expression value : values) {
        reads.add(new Read(input, value));
        if (Volatility.isSeeded(value)) {
          reads.add(new Read(input, Volatility.WHOLE_ROW));
        }
      }
      return this;
    }

    /** How many columns it has so far. */
    public int size() {
      return fields.size();
    }

    public Lineage build() {
      return new Lineage(
          new StructType(fields), List.copyOf(derivations), List.copyOf(reads), false);
    }
  }
}
