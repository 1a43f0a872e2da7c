/**
 * Aggregates sliding windows by slices of time, so that a row costs the same however many windows
 * it is in.
 */
@NullMarked
package dev.segue.operators.aggregate.slice;

import org.jspecify.annotations.NullMarked;
