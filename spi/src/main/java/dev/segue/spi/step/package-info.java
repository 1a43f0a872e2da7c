/**
 * The contract of steps: how one is planned, how its rows reach it, and the operator that runs it.
 */
@NullMarked
package dev.segue.spi.step;

import org.jspecify.annotations.NullMarked;
