/**
 * Spark's names that cannot stand in the API's own package: {@code functions} differs from {@code
 * Functions} only in letter case, and {@code TimeoutException} would be ambiguous beside Java's.
 */
@NullMarked
package dev.segue.api.sql;

import org.jspecify.annotations.NullMarked;
