/** The sinks that hand each batch to a Java program. */
@NullMarked
package dev.segue.sinks.callback;

import org.jspecify.annotations.NullMarked;
