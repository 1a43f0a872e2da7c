package dev.segue.spi.option;

import java.io.Serializable;

/** A property that names a column. Only a param may set one. */
public record ColumnName(String name) implements Serializable {
  @Override
  public String toString() {
    return name;
  }
}
