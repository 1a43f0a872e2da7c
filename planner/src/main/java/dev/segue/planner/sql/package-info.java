/** SQL as a front end: a query becomes the streams and steps that a job file could have written. */
@NullMarked
package dev.segue.planner.sql;

import org.jspecify.annotations.NullMarked;
