package dev.segue.spi.expression;

import dev.segue.spi.type.DataType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scalar function that a user registered. Its arguments are cast to its parameters' types. */
public record UserFunction(String name, List<DataType> parameters, DataType result, Body body)
    implements Serializable {
  /** Computes one row's result, from and to objects as {@code Vector.value} gives them. */
  @FunctionalInterface
  public interface Body extends Serializable {
    @Nullable Object apply(List<@Nullable Object> arguments) throws Exception;
  }
}
