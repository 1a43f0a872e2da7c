package dev.segue.api;

/** A function of three values of one type, as {@code map_zip_with} takes. */
@FunctionalInterface
public interface TernaryOperator<T> {
  T apply(T first, T second, T third);
}
