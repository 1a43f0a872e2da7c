/** Functions of numbers. */
@NullMarked
package dev.segue.expressions.function.number;

import org.jspecify.annotations.NullMarked;
