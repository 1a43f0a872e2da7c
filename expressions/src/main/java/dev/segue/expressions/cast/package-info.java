/** Explicit and implicit conversions between types. */
@NullMarked
package dev.segue.expressions.cast;

import org.jspecify.annotations.NullMarked;
