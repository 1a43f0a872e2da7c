/**
 * A real Kafka broker in this process. The test kit and the command line use it; the library does
 * not.
 */
@NullMarked
package dev.segue.broker;

import org.jspecify.annotations.NullMarked;
