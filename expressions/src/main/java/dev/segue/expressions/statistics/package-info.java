/** The aggregates of statistics: spread, correlation and percentiles. */
@NullMarked
package dev.segue.expressions.statistics;

import org.jspecify.annotations.NullMarked;
