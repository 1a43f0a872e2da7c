/** Runs users' Python operators in worker processes. */
@NullMarked
package dev.segue.operators.python;

import org.jspecify.annotations.NullMarked;
