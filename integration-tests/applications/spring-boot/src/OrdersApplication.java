import dev.segue.api.Session;
import dev.segue.api.Trigger;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** Runs the README's example, and then copies its output to a topic, to use Kafka's sink too. */
@SpringBootConfiguration
@EnableAutoConfiguration
public class OrdersApplication implements CommandLineRunner {
  public static void main(String[] args) {
    SpringApplication.run(OrdersApplication.class, args);
  }

  @Override
  public void run(String... args) throws Exception {
    Orders.main(args);
    try (Session segue = Session.builder().build()) {
      segue
          .readStream()
          .parquet(args[3])
          .select("id")
          .writeStream()
          .format("kafka")
          .option("bootstrapServers", args[1])
          .option("topic", args[4])
          .option("checkpointLocation", args[2] + "-copy")
          .trigger(Trigger.availableNow())
          .start()
          .awaitTermination();
    }
  }
}
