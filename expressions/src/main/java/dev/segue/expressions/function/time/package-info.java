/** Functions of dates and timestamps. */
@NullMarked
package dev.segue.expressions.function.time;

import org.jspecify.annotations.NullMarked;
