/**
 * The coordinator's view of state: which step has which, and its versions from commit to commit.
 */
@NullMarked
package dev.segue.execution.state;

import org.jspecify.annotations.NullMarked;
