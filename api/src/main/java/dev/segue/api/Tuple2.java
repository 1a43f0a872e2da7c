package dev.segue.api;

import java.io.Serializable;

/**
 * A pair, under Scala's names.
 *
 * @param _1 the first value
 * @param _2 the second value
 */
public record Tuple2<A, B>(A _1, B _2) implements Serializable {}
