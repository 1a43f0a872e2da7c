/** Moves values between vectors and the forms that databases send and take. */
@NullMarked
package dev.segue.connectors.jdbc.type;

import org.jspecify.annotations.NullMarked;
