/** Does at build time what the JVM would otherwise do at every start of the launcher. */
@NullMarked
package dev.segue.desugar;

import org.jspecify.annotations.NullMarked;
