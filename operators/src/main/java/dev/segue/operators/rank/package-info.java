/** The first rows in an order. */
@NullMarked
package dev.segue.operators.rank;

import org.jspecify.annotations.NullMarked;
