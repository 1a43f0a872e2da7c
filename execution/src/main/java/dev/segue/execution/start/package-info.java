/**
 * What happens before a run's first batch: the job is checked against its checkpoint, and takes it
 * over.
 */
@NullMarked
package dev.segue.execution.start;

import org.jspecify.annotations.NullMarked;
