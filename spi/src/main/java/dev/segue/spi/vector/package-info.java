/** Columns in primitive arrays, and the batches that they make up. All are immutable once built. */
@NullMarked
package dev.segue.spi.vector;

import org.jspecify.annotations.NullMarked;
