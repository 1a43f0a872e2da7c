package dev.segue.api.internal;

import dev.segue.spi.type.StructType;
import java.io.Serializable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The Java object behind a typed {@code map}, {@code flatMap}, {@code filter} or {@code
 * groupByKey}.
 *
 * @param input what each row is read as
 * @param output the columns of the rows or records that it gives; null for a filter, which keeps a
 *     row by giving anything
 */
public record RowFunction(Encoding<?> input, @Nullable StructType output, Body body)
    implements Serializable {
  /** The names of the steps that take one. */
  public static final String MAP = "map";

  public static final String FLAT_MAP = "flatMap";
  public static final String FILTER = "filterWith";
  public static final String GROUP_BY_KEY = "groupByKey";

  /** Gives any number of results for one row. */
  @FunctionalInterface
  public interface Body extends Serializable {
    void apply(Object row, Consumer<@Nullable Object> out) throws Exception;
  }

  @Override
  public String toString() {
    return "a Java function of " + input.javaClass().getSimpleName();
  }
}
