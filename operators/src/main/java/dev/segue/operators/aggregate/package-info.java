/**
 * The {@code aggregate} step: keys, windows and sessions, aggregated partly before the exchange.
 */
@NullMarked
package dev.segue.operators.aggregate;

import org.jspecify.annotations.NullMarked;
