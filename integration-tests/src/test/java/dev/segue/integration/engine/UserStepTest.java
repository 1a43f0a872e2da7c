package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.job.run.RunOptions;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs the manual's two-input step, which uses keyed rows, scans, deletes and timers, against a
 * model.
 */
class UserStepTest {
  private static final int WITHIN = 20;
  private static final int ROUNDS = 6;
  private static final int SECONDS_A_ROUND = 100;
  private static final String JOB =
      """
      streams:
        replies:
          json: {path: replies, schema: 'ts timestamp, note string, id bigint'}
          steps: [{watermark: {column: ts, delay: 2 minutes}}]
      from: {json: {path: requests, schema: 'id int, note string, ts timestamp'}}
      steps:
        - watermark: {column: ts, delay: 2 minutes}
        - unanswered: {with: {stream: replies}, key: id, within: 20 seconds}
        - dropDuplicates: {}
        - select: [id, cast(ts as bigint) as second]
      """;

  private record Event(int id, int second) {
    String json() {
      return "{'id': " + id + ", 'note': 'unread', 'ts': '" + Instant.ofEpochSecond(second) + "'}";
    }
  }

  @ParameterizedTest
  @CsvSource({"MEMORY, false", "ROCKSDB, false", "MEMORY, true", "ROCKSDB, true"})
  void givesEachUnansweredRequestOnce(
      RunOptions.StateBackend store, boolean throughBytes, @TempDir Path root) throws Exception {
    JobFolder folder = new JobFolder(root);
    Random random = new Random(14);
    List<Event> requests = new ArrayList<>();
    List<Event> replies = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      folder.file("requests/" + round + ".json", draw(random, round, requests));
      folder.file("replies/" + round + ".json", draw(random, round, replies));
      folder.run(
          JOB,
          RunOptions.builder()
              .state(store)
              .master(throughBytes ? TwiceThroughBytes.MASTER : null)
              .finish(round == ROUNDS - 1));
    }

    Map<Integer, List<Event>> repliesById =
        replies.stream().collect(Collectors.groupingBy(Event::id));
    List<String> unanswered =
        requests.stream()
            .distinct()
            .filter(
                request ->
                    repliesById.getOrDefault(request.id(), List.of()).stream()
                        .noneMatch(
                            reply ->
                                reply.second() >= request.second()
                                    && reply.second() <= request.second() + WITHIN))
            .map(request -> "{'id':" + request.id() + ",'second':" + request.second() + "}")
            .sorted()
            .toList();
    assertThat(unanswered).hasSizeBetween(requests.size() / 10, requests.size() * 9 / 10);
    assertThat(folder.output().stream().sorted().toList()).isEqualTo(unanswered);
  }

  /** Rounds overlap in time, by less than the watermark's delay. */
  private static String[] draw(Random random, int round, List<Event> all) {
    List<Event> events =
        Stream.generate(
                () ->
                    new Event(
                        random.nextInt(400),
                        round * SECONDS_A_ROUND + random.nextInt(2 * SECONDS_A_ROUND)))
            .limit(2000)
            .toList();
    all.addAll(events);
    return events.stream().map(Event::json).toArray(String[]::new);
  }
}
