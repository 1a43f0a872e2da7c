/** The records and rows that do not go on, and how they are kept. */
@NullMarked
package dev.segue.execution.reject;

import org.jspecify.annotations.NullMarked;
