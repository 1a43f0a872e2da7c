package dev.segue.api;

import java.io.Serializable;

/** Says which columns hold the values of a Java class. Take one from {@link Encoders}. */
public interface Encoder<T> extends Serializable {
  /** The columns: a record's, bean's, tuple's or row's own, or else one named {@code value}. */
  StructType schema();
}
