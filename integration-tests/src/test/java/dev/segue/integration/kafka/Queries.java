package dev.segue.integration.kafka;

import dev.segue.api.DataStreamReader;
import dev.segue.api.DataStreamWriter;
import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.SeamReport;
import dev.segue.api.Session;
import dev.segue.api.StateOperatorProgress;
import dev.segue.api.StreamingQuery;
import dev.segue.api.StreamingQueryListener;
import dev.segue.api.StreamingQueryProgress;
import dev.segue.api.Trigger;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A session whose queries share one checkpoint, with all that they deliver and report. */
final class Queries extends StreamingQueryListener implements AutoCloseable {
  final Session session = Session.builder().threads(2).build();
  final List<List<Row>> batches = new CopyOnWriteArrayList<>();
  final List<StreamingQueryProgress> progress = new CopyOnWriteArrayList<>();
  final List<SeamReport> seams = new CopyOnWriteArrayList<>();
  final List<String> warnings = new CopyOnWriteArrayList<>();
  private final Path folder;

  Queries(Path folder) {
    this.folder = folder;
    session.streams().addListener(this);
  }

  /** A topic of {@link Events#SCHEMA}. */
  DataStreamReader topic(KafkaBroker broker, String topic) {
    return unparsed(broker, topic).schema(Events.SCHEMA);
  }

  /** A topic with no format or schema yet. */
  DataStreamReader unparsed(KafkaBroker broker, String topic) {
    return session
        .readStream()
        .format("kafka")
        .option("bootstrapServers", broker.bootstrapServers())
        .option("topic", topic);
  }

  /** A folder with one JSON file of these lines. */
  DataStreamReader history(String... lines) throws IOException {
    Path history = Files.createDirectories(folder.resolve("history"));
    Files.write(history.resolve("a.json"), List.of(lines));
    return session.readStream().format("json").option("path", history.toString());
  }

  DataStreamWriter<Row> writer(Dataset<Row> stream) {
    return stream
        .writeStream()
        .option("checkpointLocation", folder.resolve("checkpoint").toString());
  }

  /** A writer that keeps each batch's rows. */
  DataStreamWriter<Row> collecting(Dataset<Row> stream) {
    return writer(stream).foreachBatch((rows, batchId) -> batches.add(rows.collectAsList()));
  }

  /** Runs to the end of what is available. */
  StreamingQuery run(DataStreamWriter<Row> writer) {
    StreamingQuery query = writer.trigger(Trigger.availableNow()).start();
    query.awaitTermination();
    return query;
  }

  StreamingQuery run(Dataset<Row> stream) {
    return run(collecting(stream));
  }

  /** The ids that have been delivered, in order. */
  List<Object> ids() {
    return batches.stream().flatMap(List::stream).map(row -> row.get("id")).toList();
  }

  long lateRows() {
    return progress.stream()
        .flatMap(batch -> Arrays.stream(batch.stateOperators()))
        .mapToLong(StateOperatorProgress::numRowsDroppedByWatermark)
        .sum();
  }

  @Override
  public void onQueryProgress(QueryProgressEvent event) {
    progress.add(event.progress());
  }

  @Override
  public void onSeam(SeamEvent event) {
    seams.add(event.seam());
  }

  @Override
  public void onWarning(WarningEvent event) {
    warnings.add(event.message());
  }

  @Override
  public void close() {
    session.close();
  }
}
