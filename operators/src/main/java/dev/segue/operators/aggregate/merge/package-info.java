/** Merges partial groups into the state, and gives their results. */
@NullMarked
package dev.segue.operators.aggregate.merge;

import org.jspecify.annotations.NullMarked;
