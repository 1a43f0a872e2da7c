package dev.segue.api.internal;

import dev.segue.job.run.RunOptions;
import dev.segue.job.run.RunningQuery;

/** Lets the test kit drive a query. It is given to a writer as the option {@link #OPTION}. */
public interface RunControl {
  String OPTION = "runControl";

  /** The options to run with, given the session's. */
  RunOptions adjust(RunOptions options);

  /** Hears of the query, before {@code start} returns. */
  void started(RunningQuery query);
}
