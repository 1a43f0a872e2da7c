/** How a batch's plan is cut into stages of tasks. */
@NullMarked
package dev.segue.execution.stage;

import org.jspecify.annotations.NullMarked;
