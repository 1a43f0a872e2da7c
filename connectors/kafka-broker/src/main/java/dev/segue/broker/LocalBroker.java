package dev.segue.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.error.SegueException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka broker that listens on loopback only, and is a whole cluster until others join it. It can
 * be stopped, and started again on the same data and port.
 */
public final class LocalBroker implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final String CONTROLLER = "CONTROLLER";
  private static final int CONTROLLER_NODE = 1;

  /** One node, little memory, a quick start, and no record lost to its age. */
  private static final String SETTINGS =
      """
      controller.listener.names=CONTROLLER
      inter.broker.listener.name=PLAINTEXT
      listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL:SASL_PLAINTEXT
      sasl.enabled.mechanisms=PLAIN
      offsets.topic.replication.factor=1
      offsets.topic.num.partitions=1
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      transaction.state.log.num.partitions=1
      share.coordinator.state.topic.replication.factor=1
      share.coordinator.state.topic.min.isr=1
      group.initial.rebalance.delay.ms=0
      transaction.abort.timed.out.transaction.cleanup.interval.ms=500
      broker.heartbeat.interval.ms=200
      controller.quorum.election.timeout.ms=100
      controller.quorum.append.linger.ms=0
      log.retention.ms=-1
      log.cleaner.backoff.ms=500
      log.cleaner.dedupe.buffer.size=4194304
      log.index.size.max.bytes=1048576
      num.network.threads=2
      num.io.threads=2
      background.threads=2
      socket.send.buffer.bytes=-1
      socket.receive.buffer.bytes=-1
      metric.reporters=
      """;

  private final Path folder;
  private final int node;
  private final String clusterId;
  private final int port;
  private final int controllerPort;
  private final int saslPort;
  private final Map<String, String> passwords;
  private @Nullable KafkaRaftServer server;

  private LocalBroker(
      Path folder, int port, Map<String, String> passwords, int node, @Nullable LocalBroker founder)
      throws IOException {
    this.folder = folder.toAbsolutePath();
    this.node = node;
    this.clusterId = founder == null ? Uuid.randomUuid().toString() : founder.clusterId;
    this.passwords = Map.copyOf(passwords);
    try (ServerSocket plain = reserve(port);
        ServerSocket controller = reserve(0);
        ServerSocket sasl = reserve(0)) {
      this.port = plain.getLocalPort();
      this.controllerPort = founder == null ? controller.getLocalPort() : founder.controllerPort;
      this.saslPort = sasl.getLocalPort();
    }
  }

  /**
   * Starts a broker, and returns once it answers.
   *
   * @param folder where its data is, or will be
   * @param port 0 for any free one
   * @param passwords by user; if there are any, a second port takes SASL/PLAIN
   */
  public static LocalBroker start(Path folder, int port, Map<String, String> passwords)
      throws IOException {
    return new LocalBroker(folder, port, passwords, CONTROLLER_NODE, null).launch();
  }

  /**
   * Starts another broker in this one's cluster. The first broker is the controller, so the others
   * need it to be running.
   *
   * @param id the new broker's, from 2 on
   */
  public LocalBroker addBroker(Path data, int id) throws IOException {
    return new LocalBroker(data, 0, passwords, id, this).launch();
  }

  /** Starts it again after {@link #stop}. */
  public synchronized void start() {
    if (server == null) {
      KafkaRaftServer starting =
          new KafkaRaftServer(KafkaConfig.fromProps(settings(), false), Time.SYSTEM);
      try {
        starting.startup();
      } catch (RuntimeException e) {
        starting.shutdown();
        throw new SegueException(
            "the Kafka broker did not start on " + bootstrapServers() + ": " + e.getMessage(), e);
      }
      server = starting;
    }
  }

  /** Stops it, and keeps its data. */
  public synchronized void stop() {
    if (server != null) {
      server.shutdown();
      server.awaitShutdown();
      server = null;
    }
  }

  /** Its address for clients without credentials. */
  public String bootstrapServers() {
    return HOST + ":" + port;
  }

  /** Its address for clients with SASL/PLAIN. */
  public String saslBootstrapServers() {
    if (passwords.isEmpty()) {
      throw new IllegalStateException("this broker was started without users");
    }
    return HOST + ":" + saslPort;
  }

  @Override
  public void close() {
    stop();
  }

  private static ServerSocket reserve(int port) throws IOException {
    try {
      return new ServerSocket(port, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    } catch (BindException | IllegalArgumentException e) {
      throw new SegueException(
          "cannot listen on port "
              + port
              + " of "
              + HOST
              + ": "
              + e.getMessage()
              + ". Choose another port.",
          e);
    }
  }

  private LocalBroker launch() throws IOException {
    format();
    start();
    return this;
  }

  private void format() throws IOException {
    if (Files.exists(folder.resolve("meta.properties"))) {
      return;
    }
    try {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
          .setNodeId(node)
          .setClusterId(clusterId)
          .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
          .setControllerListenerName(CONTROLLER)
          .addDirectory(folder.toString())
          .setMetadataLogDirectory(folder.toString())
          .run();
    } catch (Exception e) {
      throw new IOException("cannot prepare " + folder + " for a Kafka broker", e);
    }
  }

  private Properties settings() {
    Properties settings = new Properties();
    SETTINGS
        .lines()
        .map(line -> line.split("=", 2))
        .forEach(pair -> settings.setProperty(pair[0], pair[1]));
    String listeners = "PLAINTEXT://" + bootstrapServers();
    if (!passwords.isEmpty()) {
      listeners += ",SASL://" + saslBootstrapServers();
      StringBuilder login =
          new StringBuilder("org.apache.kafka.common.security.plain.PlainLoginModule required");
      passwords.forEach(
          (user, password) -> login.append(" user_" + user + "=\"" + password + "\""));
      settings.setProperty("listener.name.sasl.plain.sasl.jaas.config", login + ";");
    }
    String controller = HOST + ":" + controllerPort;
    settings.setProperty("node.id", String.valueOf(node));
    settings.setProperty("log.dirs", folder.toString());
    settings.setProperty("controller.quorum.voters", CONTROLLER_NODE + "@" + controller);
    settings.setProperty("advertised.listeners", listeners);
    boolean controls = node == CONTROLLER_NODE;
    settings.setProperty("process.roles", controls ? "broker,controller" : "broker");
    settings.setProperty(
        "listeners", controls ? listeners + "," + CONTROLLER + "://" + controller : listeners);
    return settings;
  }
}
