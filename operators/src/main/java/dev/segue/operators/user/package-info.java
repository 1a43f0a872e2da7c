/** Runs users' Java code: operators, typed functions, and the sinks that hand rows to a program. */
@NullMarked
package dev.segue.operators.user;

import org.jspecify.annotations.NullMarked;
