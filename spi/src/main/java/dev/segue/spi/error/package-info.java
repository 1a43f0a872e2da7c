/** Failures that a user can act on, and the advice that goes with them. */
@NullMarked
package dev.segue.spi.error;

import org.jspecify.annotations.NullMarked;
