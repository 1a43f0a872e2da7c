package dev.segue.examples;

import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Row;
import dev.segue.api.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
  private static final List<Row> CLUSTERS =
      List.of(
          row(1.0, 1.0, "a"),
          row(1.0, 2.0, "a"),
          row(2.0, 1.0, "a"),
          row(8.0, 8.0, "b"),
          row(9.0, 8.0, "b"),
          row(9.0, 9.0, "b"));
  private static final List<Row> ALERTS = List.of(row("b", 45.0, 20.0), row("b", 41.0, 40.0));

  private final Session segue = Session.builder().param("factor", 2).build();

  @TempDir Path folder;

  @AfterEach
  void closeSession() {
    segue.close();
  }

  @Test
  void kMeansSettles() throws Exception {
    assertThat(runJob("k-means", "x double, y double, cluster string"))
        .containsExactlyInAnyOrderElementsOf(CLUSTERS);
    harness(KMeans.cluster(segue.readStream().schema("x double, y double").csv(folder + "/points")))
        .runAll()
        .expect(CLUSTERS.toArray(Row[]::new));
  }

  @Test
  void theAlertThresholdAdapts() throws Exception {
    assertThat(runJob("alerts", "sensor string, level double, threshold double"))
        .containsExactlyElementsOf(ALERTS);
    harness(
            Alerts.alerts(
                segue
                    .readStream()
                    .schema("sensor string, level double")
                    .option("maxFilesPerTrigger", 1)
                    .csv(folder + "/readings")))
        .runBatch()
        .expect()
        .runBatch()
        .expect(ALERTS.get(0))
        .restart()
        .runBatch()
        .expect(ALERTS.get(1));
  }

  @Test
  void theProgramsRunWithTheCommandsFlagsAsDefaults() throws Exception {
    Path jar = folder.resolve("empty.jar");
    new JarOutputStream(Files.newOutputStream(jar), new Manifest()).close();
    Path examples = Command.ROOT.resolve("examples");
    assertThat(
            Command.segue(
                folder,
                "run",
                "--class",
                KMeans.class.getName(),
                jar,
                examples.resolve("k-means/points")))
        .contains("cluster", "9.0");
    assertThat(
            Command.segue(
                folder,
                "run",
                "--param",
                "factor=2.5",
                "--checkpoint",
                "kept",
                "--class",
                Alerts.class.getName(),
                jar,
                examples.resolve("alerts/readings")))
        .contains("45.0", "25.0")
        .doesNotContain("41.0");
    assertThat(folder.resolve("kept")).isNotEmptyDirectory();
  }

  @Test
  void twoOutputsShareTheirOrders() throws Exception {
    assertThat(runJob("outputs", "region string, total double"))
        .containsExactlyInAnyOrder(row("Europe", 1540.0), row("Asia", 70.0));
    harness(segue.readStream().schema("id int").json(folder + "/large")).runAll().expect(row(2));
  }

  @Test
  void anOrderIsUnpaidOnceItsHalfHourHasPassed() throws Exception {
    assertThat(runJob("unpaid-orders", "id int, amount double"))
        .containsExactlyInAnyOrder(row(2, 80.0), row(3, 12.5));
  }

  @Test
  void aQuerySumsAnHourAcrossTheSeam() throws Exception {
    assertThat(runJob("sql", "country string, total double")).containsExactly(row("DE", 42.0));
  }

  @Test
  void thePythonOperatorScales() throws Exception {
    assertThat(runJob("python", "id int, amount double"))
        .containsExactly(row(1, 7.5), row(2, 12.0));
  }

  private List<Row> runJob(String example, String columns) throws Exception {
    Command.copyExample(example, folder);
    assertThat(Command.segue(folder, "run", "job.yaml")).isEmpty();
    return harness(segue.readStream().schema(columns).json(folder + "/out")).runAll().output();
  }
}
