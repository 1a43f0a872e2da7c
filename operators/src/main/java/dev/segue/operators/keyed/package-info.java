/** What users' keyed operators share, in Java and Python: order, timers and expiry. */
@NullMarked
package dev.segue.operators.keyed;

import org.jspecify.annotations.NullMarked;
