/** A job as it was written, in a job file or through the Java API. */
@NullMarked
package dev.segue.job;

import org.jspecify.annotations.NullMarked;
