package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.job.run.RunOptions;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkDefinition;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A sink's check may connect, and is repeated for every retry in an outage. */
class RefusedSinkTest {
  private static final AtomicInteger CONNECTIONS = new AtomicInteger();

  record NoOptions() {}

  @Test
  void aSinkThatFailsItsCheckIsClosed(@TempDir Path root) throws Exception {
    JobFolder folder =
        new JobFolder(root)
            .file("in/1.json", "{'id':1}")
            .file(
                "jar/META-INF/services/" + SinkDefinition.class.getName(),
                Refusing.class.getName());
    URL[] jar = {root.resolve("jar").toUri().toURL()};

    try (URLClassLoader loader = new URLClassLoader(jar, getClass().getClassLoader())) {
      assertThatThrownBy(
              () ->
                  folder.run(
                      "from: {json: {path: in}}\nto: {refusing: {}}\n",
                      RunOptions.builder().classLoader(loader)))
          .hasMessageContaining("the table has other columns");
    }

    assertThat(CONNECTIONS).hasValue(0);
  }

  /** Connects in its check, which then fails. */
  public static final class Refusing implements SinkDefinition<NoOptions> {
    @Override
    public String name() {
      return "refusing";
    }

    @Override
    public Class<NoOptions> optionsType() {
      return NoOptions.class;
    }

    @Override
    public Sink create(NoOptions options, SinkContext context) {
      return new Sink() {
        @Override
        public String description() {
          return "refusing";
        }

        @Override
        public void check(String queryId) {
          CONNECTIONS.incrementAndGet();
          throw new SegueException("the table has other columns");
        }

        @Override
        public void commit(Commit batch) {}

        @Override
        public void close() {
          CONNECTIONS.decrementAndGet();
        }
      };
    }
  }
}
