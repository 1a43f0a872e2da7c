/** The search for the place in each partition at which a history ends. */
@NullMarked
package dev.segue.execution.cut;

import org.jspecify.annotations.NullMarked;
