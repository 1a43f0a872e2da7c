package dev.segue.integration.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.AnalysisException;
import dev.segue.api.Dataset;
import dev.segue.api.Encoders;
import dev.segue.api.Functions;
import dev.segue.api.Row;
import dev.segue.api.SaveMode;
import dev.segue.api.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Named tables, static tables as batches, and save modes. */
class WarehouseTest {
  record Sale(String shop, long amount) {}

  private final Session segue = Session.builder().threads(2).build();
  private final Dataset<Row> sales =
      segue.createDataFrame(List.of(new Sale("a", 1), new Sale("b", 2)), Sale.class);

  @TempDir Path folder;

  @BeforeEach
  void placeWarehouse() {
    segue.conf().set("spark.sql.warehouse.dir", folder);
  }

  @AfterEach
  void closeSession() {
    segue.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "delta", "iceberg"})
  void anotherSessionFindsATableByItsName(String format) {
    sales.write().format(format).partitionBy("shop").saveAsTable("Shop.Sales");
    sales
        .select("amount", "shop")
        .filter("amount = 2")
        .write()
        .format(format)
        .mode("append")
        .saveAsTable("shop.sales");
    try (Session other = Session.builder().config("spark.sql.warehouse.dir", folder).build()) {
      assertThat(other.table("shop.sales").as(Sale.class))
          .containsExactlyInAnyOrder(new Sale("a", 1), new Sale("b", 2), new Sale("b", 2));
    }
  }

  @Test
  void aTableRefusesWhatDoesNotFit() {
    sales.write().saveAsTable("sales");
    assertThatThrownBy(() -> sales.write().saveAsTable("sales"))
        .hasMessageContaining("exists already");
    assertThatThrownBy(() -> sales.write().format("json").mode("append").saveAsTable("sales"))
        .hasMessageContaining("the format `parquet`");
    assertThatThrownBy(() -> sales.drop("shop").write().mode("append").saveAsTable("sales"))
        .hasMessageContaining("has the columns");
    assertThatThrownBy(() -> sales.write().partitionBy("shop").mode("append").saveAsTable("sales"))
        .hasMessageContaining("partitioning");
    assertThatThrownBy(() -> sales.write().format("csv").saveAsTable("other"))
        .hasMessageContaining("cannot have the format `csv`");
    assertThatThrownBy(() -> sales.write().option("PATH", "elsewhere").saveAsTable("other"))
        .hasMessageContaining("leave out `path`");
    assertThatThrownBy(() -> sales.write().saveAsTable("my sales"))
        .hasMessageContaining("cannot name a table");
    assertThatThrownBy(() -> segue.readStream().table("sale"))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("Did you mean `sales`?");
    assertThat(segue.table("sales").count()).isEqualTo(2);
  }

  @Test
  void aTableMayBeOverwrittenFromItself() {
    sales.write().saveAsTable("sales");
    segue
        .sql("select sum(amount) as total from sales")
        .write()
        .mode(SaveMode.Overwrite)
        .saveAsTable("sales");
    assertThat(segue.table("sales").collectAsList()).containsExactly(Row.of(3L));
  }

  @Test
  void overwritingLosesNothingIfItFailsAndFollowsNoLink() throws IOException {
    Path out = folder.resolve("out");
    Path kept =
        Files.writeString(
            Files.createDirectories(folder.resolve("beside")).resolve("kept"), "kept");
    sales.write().json(out.toString());
    assertThatThrownBy(() -> sales.write().mode("overwrite").text(out.toString()))
        .isInstanceOf(AnalysisException.class);
    assertThat(segue.read().json(out.toString()).count()).isEqualTo(2);

    Files.createSymbolicLink(out.resolve("link"), kept.getParent());
    try (Session other = Session.builder().param("out", out.toString()).build()) {
      other
          .createDataset(List.of("only"), Encoders.STRING())
          .write()
          .mode("overwrite")
          .text("$out");
    }
    assertThat(segue.read().textFile(out.toString()).collectAsList()).containsExactly("only");
    assertThat(kept).exists();
  }

  @Test
  void aStaticTableOnTheLeftTakesOnlyJoinsThatNeedNoEnd() {
    Dataset<Row> rate = segue.readStream().format("rate").load();
    assertThatThrownBy(() -> sales.join(rate, Functions.expr("amount = value"), "left_outer"))
        .hasMessageContaining("Put the stream on the left");
    assertThat(sales.join(rate, Functions.expr("amount = value")).columns())
        .containsExactly("shop", "amount", "timestamp", "value");
  }
}
