/** Puts rows in order: by event time as the watermark reaches them, or by sort keys. */
@NullMarked
package dev.segue.operators.ordering;

import org.jspecify.annotations.NullMarked;
