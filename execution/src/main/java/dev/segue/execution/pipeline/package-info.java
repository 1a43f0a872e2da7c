/** A task's rows on their way from its inputs, through stateless steps, to a destination. */
@NullMarked
package dev.segue.execution.pipeline;

import org.jspecify.annotations.NullMarked;
