/** Keeping the first row for each key. */
@NullMarked
package dev.segue.operators.deduplication;

import org.jspecify.annotations.NullMarked;
