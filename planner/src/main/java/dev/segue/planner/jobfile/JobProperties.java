package dev.segue.planner.jobfile;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;
import dev.segue.spi.sink.OutputMode;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys at the top of a job file. */
public record JobProperties(
    @Property("Shown in progress and metrics. By default, the file's name without its extension.")
        @Nullable String name,
    @Property("Variables with their defaults; `null` means that `--param` must give it.")
        @Nullable Map<String, Expression.Literal> params,
    @Property(
            value =
                "Streams by name, for `{stream: NAME}`. One that is used twice is read and computed once.",
            orElse = "{}")
        Map<String, Node> streams,
    @Property(
            value =
                "Static tables by name, for `{table: NAME}`. Each may have `steps` and `refreshEvery`.",
            orElse = "{}")
        Map<String, Node> tables,
    @Property("The stream to read. Required, unless there are `outputs`.") @Nullable Node from,
    @Property("Steps, applied in order.") @Nullable Node steps,
    @Property("The sink to write to. Required, unless there are `outputs`.") @Nullable Node to,
    @Property("Several outputs by name, each with its own `from`, `steps`, `to` and `outputMode`.")
        @Nullable Map<String, OutputProperties> outputs,
    @Property("A folder for the query's progress and state. Required, except for `console`.")
        @Nullable String checkpoint,
    @Property(
            "`availableNow`, or the least time between batches. By default: back to back under a backlog; else at once, or every 10 s for a file sink.")
        @Nullable String trigger,
    @Property(value = "Which rows of an aggregate a batch writes.", orElse = "append")
        OutputMode outputMode,
    @Property(
            "A folder for bad, failed and late rows. Without one, a bad or failed row stops the query, and late rows go to the checkpoint's `rejects` folder.")
        @Nullable String rejects,
    @Property(value = "How long a broker or store that stops answering is retried.", orElse = "5m")
        Duration retryFor,
    @Property(
            value = "Properties for `hdfs://` and `s3a://`, over those in `HADOOP_CONF_DIR`.",
            orElse = "{}",
            secret = true)
        Map<String, String> hadoop) {
  @Override
  public String toString() {
    return "job " + name;
  }
}
