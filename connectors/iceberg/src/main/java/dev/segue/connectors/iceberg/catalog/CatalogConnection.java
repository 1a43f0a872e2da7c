package dev.segue.connectors.iceberg.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.SegueException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;

/** A connection to a catalog. */
record CatalogConnection(
    Catalog tables, Consumer<Namespace> namespaceMaker, AutoCloseable connection) {
  /** JDBC catalogs that share a database are told apart by their names. */
  private static final String DEFAULT_NAME = "iceberg";

  /** The engine tries again after an outage, so the client need not keep trying. */
  private static final Map<String, String> REST_DEFAULTS =
      Map.of(
          "rest.client.max-retries", "1",
          "rest.client.connection-timeout-ms",
              Long.toString(ConnectorContext.CHECK_TIMEOUT.toMillis()),
          "rest.client.socket-timeout-ms", "60000");

  /** Connects. Only a writer may make the tables in which a JDBC catalog keeps its entries. */
  static CatalogConnection connect(
      Map<String, String> given, StorageFileIO io, ConnectorContext context, boolean writes) {
    String name = given.getOrDefault("name", DEFAULT_NAME);
    String implementation = given.getOrDefault(CatalogProperties.CATALOG_IMPL, "");
    String type = given.getOrDefault("type", "");
    if (type.equalsIgnoreCase("rest") || implementation.equals(CatalogUtil.ICEBERG_CATALOG_REST)) {
      return rest(name, given, io);
    } else if (type.equalsIgnoreCase("jdbc")
        || implementation.equals(CatalogUtil.ICEBERG_CATALOG_JDBC)) {
      return jdbc(name, given, io, context, writes);
    } else if (implementation.isEmpty()) {
      throw new SegueException("the `catalog` needs a `type`: `rest`, `jdbc` or `hadoop`.")
          .withNote(
              "For another kind, name its class in `catalog-impl`, and its jars in `--jars`.");
    }
    Catalog catalog = CatalogUtil.loadCatalog(implementation, name, given, null);
    return new CatalogConnection(
        catalog,
        namespace -> ((SupportsNamespaces) catalog).createNamespace(namespace),
        catalog instanceof AutoCloseable closeable ? closeable : () -> {});
  }

  private static CatalogConnection rest(String name, Map<String, String> given, StorageFileIO io) {
    requireUri(given);
    Map<String, String> properties = new HashMap<>(REST_DEFAULTS);
    properties.putAll(given);
    RESTSessionCatalog catalog =
        new RESTSessionCatalog(
            config ->
                HTTPClient.builder(config)
                    .uri(config.get(CatalogProperties.URI))
                    .withHeaders(RESTUtil.configHeaders(config))
                    .build(),
            (session, config) -> io);
    initialize(catalog, () -> catalog.initialize(name, properties));
    SessionCatalog.SessionContext session = SessionCatalog.SessionContext.createEmpty();
    return new CatalogConnection(
        catalog.asCatalog(session),
        namespace -> catalog.createNamespace(session, namespace, new HashMap<>()),
        catalog);
  }

  private static CatalogConnection jdbc(
      String name,
      Map<String, String> given,
      StorageFileIO io,
      ConnectorContext context,
      boolean writes) {
    requireUri(given);
    Map<String, String> properties = new HashMap<>(given);
    String warehouse = given.get(CatalogProperties.WAREHOUSE_LOCATION);
    if (warehouse == null && writes) {
      throw new SegueException(
          "a catalog of `type: jdbc` needs a `warehouse`, the folder for new tables.");
    }
    String folder = requireNonNullElse(warehouse, ".");
    properties.put(
        CatalogProperties.WAREHOUSE_LOCATION,
        folder.contains(":/") ? folder : context.resolve(folder));
    JdbcCatalog catalog = new JdbcCatalog(config -> io, null, writes);
    initialize(catalog, () -> catalog.initialize(name, properties));
    return new CatalogConnection(catalog, catalog::createNamespace, catalog);
  }

  private static void requireUri(Map<String, String> given) {
    if (!given.containsKey(CatalogProperties.URI)) {
      throw new SegueException("the `catalog` needs a `uri`.");
    }
  }

  private static void initialize(AutoCloseable catalog, Runnable initialization) {
    try {
      initialization.run();
    } catch (RuntimeException e) {
      Resources.discard(catalog);
      throw e;
    }
  }
}
