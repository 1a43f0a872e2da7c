package dev.segue.api;

/**
 * A {@link FilterFunction} of rows, which a lambda becomes even if its dataset has no type
 * argument.
 */
@FunctionalInterface
public interface RowPredicate extends FilterFunction<Row> {}
