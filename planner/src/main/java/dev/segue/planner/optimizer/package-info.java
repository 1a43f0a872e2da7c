/** Rewrites of a plan that leave its results as they are. */
@NullMarked
package dev.segue.planner.optimizer;

import org.jspecify.annotations.NullMarked;
