package dev.segue.api;

import static java.util.Objects.requireNonNullElse;

import dev.segue.api.internal.Encoding;
import dev.segue.job.Interpolation;
import dev.segue.job.Job;
import dev.segue.job.Output;
import dev.segue.job.Params;
import dev.segue.job.StreamPlan;
import dev.segue.job.run.Engine;
import dev.segue.job.run.LaunchDefaults;
import dev.segue.job.run.PlanSummary;
import dev.segue.job.run.RunOptions;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.step.Component;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a program starts: it makes streams, and runs any number of queries at once. It is safe for
 * several threads. Closing it stops its queries, and leaves no thread behind.
 */
public final class Session implements AutoCloseable {
  private final String appName;
  private final LaunchDefaults defaults;
  private final RunOptions options;
  private final Params params;
  private final Map<String, String> hadoop;
  private final Engine engine;
  private final RuntimeConfig conf;
  private final StreamingQueryManager queries;
  private final UDFRegistration functions = new UDFRegistration();
  private final Map<String, MemoryTable> tables = new ConcurrentHashMap<>();

  private final Map<String, Node> views = new ConcurrentHashMap<>();

  private Session(Builder builder) {
    appName = builder.appName;
    conf = builder.conf.copy();
    defaults = builder.defaults;
    options = builder.options.clusterProperties(Map.copyOf(builder.cluster)).build();
    params = builder.resolveParams();
    hadoop = Map.copyOf(builder.hadoop);
    engine =
        ServiceLoader.load(Engine.class, Session.class.getClassLoader())
            .findFirst()
            .orElseThrow(
                () ->
                    new SegueException(
                        "Segue's engine is not on the class path. Depend on `dev.segue:segue`."));
    queries = new StreamingQueryManager(engine, conf, defaults.observers());
  }

  /**
   * Starts to describe a session. Under {@code segue run --class}, that command's flags are its
   * defaults.
   */
  public static Builder builder() {
    return new Builder();
  }

  /** The name of queries that have none of their own. */
  public String appName() {
    return appName;
  }

  /** Starts to describe a source. */
  public DataStreamReader readStream() {
    return new DataStreamReader(this, false);
  }

  /** Starts to describe a static table, to join with or to show. */
  public DataStreamReader read() {
    return new DataStreamReader(this, true);
  }

  /** A static table of some values. */
  public <T> Dataset<T> createDataset(List<T> values, Encoder<T> encoder) {
    Encoding<T> encoding = Encoding.of(encoder);
    return Dataset.of(
            this, AnalysisException.translating(() -> BatchQueries.planOf(encoding, values)), true)
        .seenAs(encoding);
  }

  /** A static table of some rows. */
  public Dataset<Row> createDataFrame(List<Row> rows, Schema schema) {
    return createDataset(rows, Encoders.row(schema)).toDF();
  }

  /** A static table of some beans or records. */
  public <T> Dataset<Row> createDataFrame(List<? extends T> values, Class<T> type) {
    return createDataset(new ArrayList<T>(values), Encoders.bean(type)).toDF();
  }

  /**
   * Starts to describe one query with several outputs, one checkpoint and one commit for them all.
   */
  public MultiOutputWriter writeStreams() {
    return new MultiOutputWriter(this);
  }

  /** Its queries and listeners. */
  public StreamingQueryManager streams() {
    return queries;
  }

  /** Its properties under Spark SQL's names. */
  public RuntimeConfig conf() {
    return conf;
  }

  /** What Spark programs call first. */
  public SparkContext sparkContext() {
    return new SparkContext(appName);
  }

  /** Its own scalar functions. */
  public UDFRegistration udf() {
    return functions;
  }

  /**
   * A query in Spark's dialect, with {@code followed by}, over the views, memory tables and named
   * tables as they are now.
   */
  public Dataset<Row> sql(String query) {
    // A view that the text does not mention only lends its name to a hint, so its options cannot
    // fail the query.
    Map<String, Node> mentioned = new TreeMap<>(views);
    tables.forEach(
        (name, table) ->
            mentioned.putIfAbsent(
                name.toLowerCase(Locale.ROOT), table.rows(this).toDF().asOtherInput()));
    String text = query.toLowerCase(Locale.ROOT);
    for (String name : warehouse().names()) {
      if (BatchQueries.mentions(query, name)) {
        mentioned.computeIfAbsent(name, unused -> read().table(name).asOtherInput());
      }
    }
    mentioned.replaceAll((name, view) -> text.contains(name) ? view : Node.Entries.EMPTY);
    return Dataset.of(
        this, StreamPlan.of(new StreamPlan.Sql(query, Location.NOWHERE, mentioned)), false);
  }

  /**
   * The rows that the {@code memory} sink of a query has written so far, or else those of a table
   * from {@link DataStreamWriter#toTable}.
   */
  public Rows table(String name) {
    MemoryTable table = tables.get(name);
    if (table != null) {
      return table.rows(this);
    }
    if (!Warehouse.isName(name) || warehouse().find(name).isEmpty()) {
      List<String> known =
          Stream.concat(tables.keySet().stream(), warehouse().names().stream()).toList();
      throw new AnalysisException(Names.unknown("table", name, known).getMessage());
    }
    return read().table(name).compute();
  }

  /** A query's checkpoint, to look inside or to fork. */
  public Checkpoint checkpoint(String folder) {
    return new Checkpoint(this, engine.checkpoint(folder, hadoop, runOptions()));
  }

  /** The same as {@link #close}. */
  public void stop() {
    close();
  }

  /** Stops each query after its batch under way, and waits for that. No query starts afterwards. */
  @Override
  public void close() {
    queries.close();
  }

  /** The job of some outputs, in which a stream that they have in common is read once. */
  Job job(List<Output> outputs, QueryOptions query, @Nullable String checkpoint) {
    SharedStreams shared = new SharedStreams(outputs);
    Interpolation interpolation = interpolation();
    Map<String, StreamPlan> streams = new LinkedHashMap<>();
    shared.streams().forEach((name, stream) -> streams.put(name, interpolation.stream(stream)));
    return new Job(
        requireNonNullElse(query.queryName(), appName),
        Path.of("").toAbsolutePath().toString(),
        params.values(),
        streams,
        Map.of(),
        shared.outputs().stream()
            .map(
                output ->
                    new Output(
                        output.name(),
                        interpolation.stream(output.from()),
                        output.to(),
                        output.mode()))
            .toList(),
        checkpoint,
        query.triggerOr(defaults.trigger()),
        query.rejects(),
        requireNonNullElse(query.retryFor(), Job.DEFAULT_RETRY_FOR),
        hadoop);
  }

  void defineView(String name, Node rows) {
    views.put(name.toLowerCase(Locale.ROOT), rows);
  }

  @Nullable String checkpointOf(QueryOptions query) {
    if (query.checkpointLocation() != null) {
      return query.checkpointLocation();
    }
    return defaults.checkpoint() != null
        ? defaults.checkpoint()
        : conf.checkpointOf(query.queryName());
  }

  Folders folders() {
    return new Folders(hadoop);
  }

  Warehouse warehouse() {
    return new Warehouse(conf.warehouse(), folders());
  }

  Engine engine() {
    return engine;
  }

  Params params() {
    return params;
  }

  Interpolation interpolation() {
    return new Interpolation(params.texts(), System.getenv());
  }

  RunOptions runOptions() {
    return options.toBuilder()
        .state(conf.stateStore().orElse(options.state()))
        .functions(functions.all())
        .build();
  }

  MemoryTable memoryTable(String queryName) {
    return tables.computeIfAbsent(queryName, name -> new MemoryTable());
  }

  PlanSummary describe(StreamPlan plan) {
    return describe(plan, defaults.checkpoint());
  }

  PlanSummary describe(StreamPlan plan, @Nullable String checkpoint) {
    return AnalysisException.translating(
        () ->
            engine.describe(
                job(
                    List.of(
                        new Output(
                            "",
                            BatchQueries.withTablesAsBatches(plan),
                            new Component("console", Node.Entries.EMPTY),
                            dev.segue.spi.sink.OutputMode.APPEND)),
                    QueryOptions.NONE,
                    checkpoint),
                runOptions()));
  }

  /** Collects a session's settings. */
  public static final class Builder {
    private static final Pattern LOCAL = Pattern.compile("local(?:\\[(\\*|\\d{1,6})])?");
    private static final String HADOOP_PREFIX = "spark.hadoop.";

    private final LaunchDefaults defaults = LaunchDefaults.current();
    private final RunOptions.Builder options = defaults.options().toBuilder();
    private final Map<String, String> cluster =
        new LinkedHashMap<>(defaults.options().clusterProperties());
    private final Map<String, String> hadoop = new LinkedHashMap<>();
    private final Map<String, Node> params = new LinkedHashMap<>();
    private final Set<String> needingCluster = new LinkedHashSet<>();
    private final RuntimeConfig conf = new RuntimeConfig();
    private String appName = "segue";

    private Builder() {}

    /** The name of queries that have none of their own. */
    public Builder appName(String name) {
      appName = name;
      return this;
    }

    /** The threads that each query runs its tasks on; by default one a core. */
    public Builder threads(int count) {
      if (count < 1) {
        throw new AnalysisException("`threads` must be at least 1, but is " + count);
      }
      options.threads(count);
      return this;
    }

    /**
     * Where state is kept while a query runs: {@code memory}, the default, or {@code rocksdb}. It
     * may change between runs.
     */
    public Builder stateStore(String name) {
      options.state(
          AnalysisException.translating(
              () -> NodeReader.read(Node.scalar(name), RunOptions.StateBackend.class)));
      return this;
    }

    /**
     * A Spark cluster to run tasks on; or {@code local}, {@code local[N]} or {@code local[*]} for
     * threads of this process.
     */
    public Builder master(String url) {
      Matcher local = LOCAL.matcher(url);
      if (!local.matches()) {
        options.master(url);
        return this;
      }
      options.master(null);
      String count = requireNonNullElse(local.group(1), "1");
      return threads(
          count.equals("*") ? Runtime.getRuntime().availableProcessors() : Integer.parseInt(count));
    }

    /**
     * A property under Spark's name. {@code spark.master}, {@code spark.app.name} and {@code
     * spark.hadoop.*} set {@link #master}, {@link #appName} and {@link #hadoop}. {@code
     * spark.sql.*} go to {@link Session#conf}. The rest are the cluster's. With no cluster, those
     * that only tune Spark are ignored, and {@link #build} refuses the others.
     */
    public Builder config(String key, Object value) {
      String text = value.toString();
      if (key.equals("spark.master")) {
        return master(text);
      } else if (key.startsWith("spark.sql.")) {
        conf.set(key, text);
        return this;
      }
      cluster.put(key, text);
      if (key.equals("spark.app.name")) {
        return appName(text);
      } else if (key.startsWith(HADOOP_PREFIX)) {
        return hadoop(key.substring(HADOOP_PREFIX.length()), text);
      }
      if (!SparkProperties.isTuning(key)) {
        needingCluster.add(key);
      }
      return this;
    }

    /** A property for {@code hdfs://} and {@code s3a://} paths, such as an endpoint. */
    public Builder hadoop(String key, String value) {
      hadoop.put(key, value);
      return this;
    }

    /**
     * Declares a variable that every step and option sees. {@code --param} replaces the value, and
     * must if it is null.
     */
    public Builder param(String name, @Nullable Object value) {
      params.put(name, PropertyTrees.data(value));
      return this;
    }

    /** Declares several params. */
    public Builder params(Map<String, ?> values) {
      values.forEach(this::param);
      return this;
    }

    /** A new session. */
    public Session build() {
      if (!needingCluster.isEmpty() && options.build().master() == null) {
        throw new AnalysisException(
            "config: only a Spark cluster would read `"
                + String.join("`, `", needingCluster)
                + "`, but tasks run in this process. Leave that out, or give `master` a cluster's URL.");
      }
      return AnalysisException.translating(() -> new Session(this));
    }

    /** The same as {@link #build}: sessions are cheap, and never shared. */
    public Session getOrCreate() {
      return build();
    }

    /** A program that declares no params takes any that it is given. */
    private Params resolveParams() {
      return Params.resolve(
          params.isEmpty()
              ? PropertyTrees.entries(defaults.params(), text -> Node.scalar(null))
              : PropertyTrees.entries(params),
          defaults.params());
    }
  }
}
