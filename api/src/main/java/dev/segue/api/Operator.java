package dev.segue.api;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A user's stateless step. Extend it in a class with a constructor of no arguments, and name a
 * record of its properties:
 *
 * <pre>{@code
 * public class Scale extends Operator<Scale.Properties> {
 *   public record Properties(double factor) {}
 *
 *   public void processRow(Row row, Consumer<Row> out) {
 *     out.accept(row.with("amount", row.getDouble("amount") * properties().factor()));
 *   }
 * }
 * }</pre>
 *
 * <p>Any property, at any depth, may refer to a variable, with no code here: when its value
 * changes, the engine closes the operator and makes another. Each instance is used by one thread at
 * a time, and sees only a share of the rows. An exception stops the query.
 *
 * @param <P> its properties. A component may be a number, boolean, String, enum, Duration, Instant,
 *     LocalDate, List, Map with text keys, another record, or an Optional of those; all but an
 *     Optional are required
 */
public abstract class Operator<P extends Record> implements AutoCloseable {
  private @Nullable P properties;
  private Map<String, @Nullable Object> state = Map.of();

  /** Makes an operator that has no properties yet. */
  protected Operator() {}

  /** Gives it its properties. The engine, or a unit test, calls this first and once. */
  public final void configure(P given) {
    properties = given;
  }

  /**
   * Registers the variables in scope, then calls {@link #processState}. The engine calls this
   * before each batch and each iteration.
   */
  public final void register(Map<String, @Nullable Object> variables) throws Exception {
    state = Collections.unmodifiableMap(new LinkedHashMap<>(variables));
    processState(state);
  }

  /** Its properties, with variables bound. They are not known in the constructor. */
  protected final P properties() {
    if (properties == null) {
      throw new IllegalStateException(
          "an operator gets its properties after its constructor has run");
    }
    return properties;
  }

  /** Every variable in scope, by name. */
  protected final Map<String, @Nullable Object> state() {
    return state;
  }

  /**
   * The columns that it gives; by default those that it takes. It is called at planning, and may
   * not depend on a variable.
   */
  public Schema outputSchema(Schema input) {
    return input;
  }

  /** Hears of the variables, which are already in {@link #state}. */
  protected void processState(Map<String, @Nullable Object> variables) throws Exception {}

  /**
   * Takes one row, and gives any number. Their values match the output's columns by name, or by
   * position for {@link Row#of}. It must not keep {@code out} for later.
   */
  public abstract void processRow(Row row, Consumer<Row> out) throws Exception;

  /** Frees what it holds. */
  @Override
  public void close() {}

  /** The properties of an operator that has none. */
  public record NoProperties() {}
}
