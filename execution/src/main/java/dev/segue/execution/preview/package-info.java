/** Runs a job on the start of its sources, and keeps its rows from its sinks. */
@NullMarked
package dev.segue.execution.preview;

import org.jspecify.annotations.NullMarked;
