/** Shows a query to people: its steps' figures, its state as rows, and copies of its checkpoint. */
@NullMarked
package dev.segue.execution.inspect;

import org.jspecify.annotations.NullMarked;
