/** Arithmetic, comparisons, logic and conditions. */
@NullMarked
package dev.segue.expressions.function.operator;

import org.jspecify.annotations.NullMarked;
