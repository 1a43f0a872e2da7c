package dev.segue.job;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A whole query. In source and sink options, <code>${...}</code> has been replaced by now.
 *
 * @param folder where relative paths start
 * @param params each param's value for this run
 * @param streams the streams that others refer to, by name
 * @param tables the static tables that steps refer to, by name, as a job file writes them
 */
public record Job(
    String name,
    String folder,
    Map<String, Expression.Literal> params,
    Map<String, StreamPlan> streams,
    Map<String, Node> tables,
    List<Output> outputs,
    @Nullable String checkpoint,
    Trigger trigger,
    @Nullable String rejects,
    Duration retryFor,
    Map<String, String> hadoop) {
  public static final Duration DEFAULT_RETRY_FOR = Duration.ofMinutes(5);

  public Job withOutputs(List<Output> replaced) {
    return new Job(
        name,
        folder,
        params,
        streams,
        tables,
        replaced,
        checkpoint,
        trigger,
        rejects,
        retryFor,
        hadoop);
  }

  @Override
  public String toString() {
    return "job " + name;
  }
}
