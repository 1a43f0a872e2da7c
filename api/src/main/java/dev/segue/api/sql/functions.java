package dev.segue.api.sql;

import dev.segue.api.Functions;

/** Spark's name for {@link Functions}, for programs that write {@code functions.col(...)}. */
@SuppressWarnings("checkstyle:TypeName")
public final class functions extends Functions {
  private functions() {}
}
