/** Committed rows that wait out of sight, and are merged into few files when they are published. */
@NullMarked
package dev.segue.sinks.spool;

import org.jspecify.annotations.NullMarked;
