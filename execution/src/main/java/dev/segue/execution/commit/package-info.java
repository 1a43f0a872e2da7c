/** The order of a commit, which makes every output exactly once. */
@NullMarked
package dev.segue.execution.commit;

import org.jspecify.annotations.NullMarked;
