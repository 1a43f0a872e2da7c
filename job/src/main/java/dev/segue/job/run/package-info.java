/** How the Java API and the command line start and watch queries. */
@NullMarked
package dev.segue.job.run;

import org.jspecify.annotations.NullMarked;
