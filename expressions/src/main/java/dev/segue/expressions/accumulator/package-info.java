/** The aggregates, and the state that each keeps for its groups. */
@NullMarked
package dev.segue.expressions.accumulator;

import org.jspecify.annotations.NullMarked;
