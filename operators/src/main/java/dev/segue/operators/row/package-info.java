/** The steps that work row by row. */
@NullMarked
package dev.segue.operators.row;

import org.jspecify.annotations.NullMarked;
