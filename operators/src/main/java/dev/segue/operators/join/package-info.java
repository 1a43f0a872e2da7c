/** Joins. */
@NullMarked
package dev.segue.operators.join;

import org.jspecify.annotations.NullMarked;
