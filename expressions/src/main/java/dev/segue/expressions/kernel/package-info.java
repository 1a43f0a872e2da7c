/** The nodes of a compiled expression, and the helpers that their loops use. */
@NullMarked
package dev.segue.expressions.kernel;

import org.jspecify.annotations.NullMarked;
