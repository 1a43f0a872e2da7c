/**
 * What planning needs besides the job: the definitions that it may name, its storage and its
 * secrets.
 */
@NullMarked
package dev.segue.planner.context;

import org.jspecify.annotations.NullMarked;
