/** How rows reach their key groups, and the tasks that run a stateful step over those. */
@NullMarked
package dev.segue.execution.exchange;

import org.jspecify.annotations.NullMarked;
