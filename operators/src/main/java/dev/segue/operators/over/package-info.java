/** Functions over each row's window: `sum(x) over (partition by k order by ts)`. */
@NullMarked
package dev.segue.operators.over;

import org.jspecify.annotations.NullMarked;
