package dev.segue.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.segue.api.Dataset;
import dev.segue.api.Latest;
import dev.segue.api.Session;
import dev.segue.api.StreamingQuery;
import dev.segue.api.Trigger;
import dev.segue.job.run.RunningQuery;
import dev.segue.job.run.TestHooks;
import dev.segue.storage.Storage;
import dev.segue.storage.StorageContract;
import dev.segue.storage.Stores;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Whole queries whose source, sink and checkpoint are all on one remote store. */
abstract class RemoteStoreContract extends StorageContract {
  private final String job = "/job-" + UUID.randomUUID();

  @Test
  void aQueryRestartsAndANewerRunFencesAnOlderOne() throws Exception {
    add("history/k=a/1.json", 1, 2);
    add("history/k=b/2.json", 2, 3);
    add("live/k=a/3.json", 3, 4);
    try (Session one = session();
        Session other = session()) {
      Stepped first = start(one);
      assertThat(first.query.step()).isTrue();
      first.query.requestStop();
      assertThat(first.query.awaitEnd(Duration.ofMinutes(1))).isTrue();

      Stepped older = start(one);
      assertThat(older.query.step()).isTrue();
      Stepped newer = start(other);
      assertThat(older.query.step()).isFalse();
      assertThat(older.query.failure()).get().asString().containsPattern("(another|newer) run");

      add("live/k=b/4.json", 1, 5);
      while (newer.query.step()) {
        assertThat(newer.query.failure()).isEmpty();
      }
      assertThat(newer.query.failure()).isEmpty();

      other
          .readStream()
          .parquet(path("out"))
          .writeStream()
          .format("memory")
          .queryName("written")
          .trigger(Trigger.availableNow())
          .start()
          .awaitTermination();
      assertThat(other.table("written"))
          .map(row -> row.get("id") + "" + row.get("k"))
          .containsExactlyInAnyOrder("1a", "2a", "3b", "4a", "5b");
    }
  }

  @Test
  void anIcebergTableTakesChangesAcrossRunsAndIsReadBack() throws Exception {
    try (Session session = session()) {
      for (int run = 0; run < 2; run++) {
        for (int batch = 0; batch < 3; batch++) {
          add("in/k=" + run + "/" + batch + ".json", 0, 3 * run + batch + 1);
        }
        files(session, "in")
            .latest(Latest.by("id"))
            .writeStream()
            .format("iceberg")
            .partitionBy("bucket(2, id)")
            .option("checkpointLocation", path("checkpoint"))
            .trigger(Trigger.availableNow())
            .start(path("table"))
            .awaitTermination();
      }
      session
          .readStream()
          .format("iceberg")
          .load(path("table"))
          .writeStream()
          .format("memory")
          .queryName("written")
          .trigger(Trigger.availableNow())
          .start()
          .awaitTermination();

      assertThat(session.table("written"))
          .map(row -> row.get("id") + ":" + row.get("k"))
          .containsExactlyInAnyOrder("0:1", "1:0", "2:0", "3:0", "4:1", "5:1", "6:1");
    }
  }

  @Test
  void twoQueriesAppendToADeltaTableAtOnceAndAThirdFollowsIt() throws Exception {
    try (Session session = session()) {
      List<StreamingQuery> writers = new ArrayList<>();
      for (int query = 0; query < 2; query++) {
        for (int batch = 0; batch < 6; batch++) {
          add("in-" + query + "/k=a b/" + batch + ".json", 6 * query + batch);
        }
      }
      for (int query = 0; query < 2; query++) {
        writers.add(
            files(session, "in-" + query)
                .writeStream()
                .format("delta")
                .partitionBy("k")
                .option("checkpointLocation", path("checkpoint-" + query))
                .trigger(Trigger.availableNow())
                .start(path("table")));
      }
      session
          .readStream()
          .format("delta")
          .load(path("table"))
          .writeStream()
          .format("memory")
          .queryName("followed")
          .start();
      writers.forEach(StreamingQuery::awaitTermination);
      session
          .readStream()
          .format("delta")
          .load(path("table"))
          .writeStream()
          .format("memory")
          .queryName("whole")
          .trigger(Trigger.availableNow())
          .start()
          .awaitTermination();

      List<String> expected = IntStream.range(0, 12).mapToObj(id -> id + "a b").toList();
      for (String reader : List.of("whole", "followed")) {
        await()
            .atMost(Duration.ofMinutes(1))
            .untilAsserted(
                () ->
                    assertThat(session.table(reader))
                        .map(row -> row.get("id") + "" + row.get("k"))
                        .containsExactlyInAnyOrderElementsOf(expected));
      }
      try (Storage store = Stores.open(properties())) {
        assertThat(store.list(path("table/_delta_log")))
            .anyMatch(file -> file.name().endsWith(".checkpoint.parquet"));
      }
    }
  }

  private Session session() {
    Session.Builder builder = Session.builder();
    properties().forEach(builder::hadoop);
    return builder.build();
  }

  private Stepped start(Session session) {
    Stepped run = new Stepped();
    files(session, "history")
        .followedBy(files(session, "live"))
        .dropDuplicates("id")
        .writeStream()
        .format("parquet")
        .partitionBy("k")
        .option("checkpointLocation", path("checkpoint"))
        .option(TestHooks.OPTION, run)
        .start(path("out"));
    return run;
  }

  private Dataset files(Session session, String folder) {
    return session
        .readStream()
        .schema("id int, k string")
        .option("maxFilesPerTrigger", 1)
        .json(path(folder));
  }

  private void add(String name, int... ids) throws IOException {
    try (Storage storage = Stores.open(properties())) {
      storage.overwrite(
          path(name),
          IntStream.of(ids)
              .mapToObj(id -> "{\"id\": " + id + "}\n")
              .collect(Collectors.joining())
              .getBytes(UTF_8));
    }
  }

  private String path(String name) {
    return root() + job + "/" + name;
  }

  /** A run whose batches wait to be asked for. */
  private static final class Stepped implements TestHooks {
    private RunningQuery query;

    @Override
    public boolean isStepped() {
      return true;
    }

    @Override
    public void started(RunningQuery running) {
      query = running;
    }
  }
}
