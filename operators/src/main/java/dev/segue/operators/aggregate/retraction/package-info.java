/** Aggregates a change stream, whose old rows are taken back. */
@NullMarked
package dev.segue.operators.aggregate.retraction;

import org.jspecify.annotations.NullMarked;
