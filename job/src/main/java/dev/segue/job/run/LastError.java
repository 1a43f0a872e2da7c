package dev.segue.job.run;

import java.time.Instant;

/** The latest failure or outage of any run. It holds no secret. */
public record LastError(Instant time, String message) {}
