package dev.segue.expressions;

import dev.segue.spi.expression.Expression;

/** An item of a selection, and the name of its column. */
public record NamedExpression(String name, Expression value) {}
