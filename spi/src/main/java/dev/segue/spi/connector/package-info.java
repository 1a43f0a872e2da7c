/** What sources, sinks and steps are all given. */
@NullMarked
package dev.segue.spi.connector;

import org.jspecify.annotations.NullMarked;
