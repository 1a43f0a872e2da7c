package dev.segue.job;

import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.step.Component;

/**
 * A stream and the sink that it goes to.
 *
 * @param name empty for the only output of a job that does not name it
 * @param from the stream, with the output's own steps after the stream's
 */
public record Output(String name, StreamPlan from, Component to, OutputMode mode) {}
