/** Joins each row with the version of another stream's row that held at its time. */
@NullMarked
package dev.segue.operators.asof;

import org.jspecify.annotations.NullMarked;
