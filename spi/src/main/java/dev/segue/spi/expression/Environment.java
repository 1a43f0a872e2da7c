package dev.segue.spi.expression;

import java.util.List;
import java.util.function.LongSupplier;

/**
 * What expressions may use besides their columns.
 *
 * @param batchTimeMicros asked each time that {@code current_timestamp} is evaluated
 */
public record Environment(List<UserFunction> functions, LongSupplier batchTimeMicros) {}
