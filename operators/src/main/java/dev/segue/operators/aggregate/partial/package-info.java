/** Aggregates each task's rows before the exchange. */
@NullMarked
package dev.segue.operators.aggregate.partial;

import org.jspecify.annotations.NullMarked;
