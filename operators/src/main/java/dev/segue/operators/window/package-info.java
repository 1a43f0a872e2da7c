/** How rows fall into windows of time. */
@NullMarked
package dev.segue.operators.window;

import org.jspecify.annotations.NullMarked;
